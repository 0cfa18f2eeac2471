"""Memory outside the database: the Markdown vault, encrypted sync, and checkpoints by a model."""
