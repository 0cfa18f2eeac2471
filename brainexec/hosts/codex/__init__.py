"""Codex: a server in its config.toml, and hooks that the user must trust."""
