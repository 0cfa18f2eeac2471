"""Claude Code: a plugin with the server, hooks and commands."""
