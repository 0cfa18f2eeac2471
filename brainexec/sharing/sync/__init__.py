"""Encrypted sync through PostgreSQL. What needs the `sync` extra is imported only when it runs."""
