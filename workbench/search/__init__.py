"""Finding records, and summing them up."""
