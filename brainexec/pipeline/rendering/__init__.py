"""One renderer for each kind of finding."""
