"""Readers for data files: CSV, TSV, .npz, .mat and LIBSVM text."""
