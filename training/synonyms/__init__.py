"""Finding pairs of names that may mean the same, and learning which do."""
