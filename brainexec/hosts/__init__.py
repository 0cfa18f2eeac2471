"""Agent hosts: how brainexec is installed in each, and the one loop that answers their hooks."""
