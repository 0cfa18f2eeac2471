"""git and GitHub's CLI."""
