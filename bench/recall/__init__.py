"""How often the right memory comes up for a prompt, and how often nothing does when nothing should."""
