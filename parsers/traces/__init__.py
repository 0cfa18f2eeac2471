"""Stack traces, wherever they appear."""
