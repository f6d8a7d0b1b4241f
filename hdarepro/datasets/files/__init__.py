"""Readers: each turns one format into a `Sheet`."""
