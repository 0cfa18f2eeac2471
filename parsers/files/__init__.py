"""Listing, searching and comparing files."""
