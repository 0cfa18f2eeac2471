"""Running a command, and the rules that refuse one."""
