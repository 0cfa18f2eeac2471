"""Every so many turns, a model that the user names reads a conversation and says what is worth keeping."""
