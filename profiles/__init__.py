"""One TOML file of ready-made entries for each stack."""
