"""One module a page. Each handler takes a `Visit` and returns a response; `app.py` holds their addresses."""
