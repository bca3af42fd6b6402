"""Extracting the corpus into records, and getting them out again."""
