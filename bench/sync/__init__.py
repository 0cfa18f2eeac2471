"""What sync costs as the store and the changes grow."""
