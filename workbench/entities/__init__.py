"""Searching abstracts by the entities that they name."""
