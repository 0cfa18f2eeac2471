"""The hosts whose setup is a row of data."""
