"""Java and its build tools."""
