"""Conventions worked out from a project's history and files."""
