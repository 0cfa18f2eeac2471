"""memory.db: entries and their ranking, briefs, handoffs, conversations, and what was observed."""
