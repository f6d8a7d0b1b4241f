"""Importing, adapting and checking a user's own method."""
