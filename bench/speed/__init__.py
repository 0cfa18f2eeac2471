"""Speed, memory and disk, as ratios measured in one run."""
