"""A store's memories and conversation summaries as a folder of Markdown notes, both ways."""

BINDING_FILE = "vault.json"
"""Beside a store that has a vault."""
