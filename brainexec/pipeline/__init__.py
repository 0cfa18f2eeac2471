"""The stages that turn output into a reply. All are pure: the store, the earlier run and the settings are handed in."""
