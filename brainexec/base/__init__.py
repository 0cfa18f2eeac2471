"""What every other package stands on: settings, project identity, command lines, SQLite, masking, tokens."""
