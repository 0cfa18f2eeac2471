"""The dashboard: a local site that shows what was saved, what was hidden and what is remembered."""
