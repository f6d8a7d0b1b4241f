"""What follows from stored results: summaries, statistics and ranks."""
