"""The general folder, for the lines that no parser claims."""
