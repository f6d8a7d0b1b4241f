"""Benchmark data and users' own files, as arrays."""
