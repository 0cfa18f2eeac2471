"""Containers, infrastructure, databases and transfers."""
