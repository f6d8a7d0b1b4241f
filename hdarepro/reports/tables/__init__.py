"""The tables of results, before they have a format."""
