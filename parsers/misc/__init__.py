"""Ruby, PHP, .NET and shell scripts."""
