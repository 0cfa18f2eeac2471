"""What `Brain` does, one module an action. This is where the shell, the pipeline and the archive meet."""
