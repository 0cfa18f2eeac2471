"""Qwen Code: a server and hooks in its settings."""
