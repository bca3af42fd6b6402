"""Which property, material and conditions each value belongs to."""
