"""Benchmarks. They are not installed with the package."""
