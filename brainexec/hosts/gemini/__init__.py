"""Gemini CLI: a server and hooks in its settings, and a policy for the tools that only read."""
