"""Proposing synonyms, taking answers, and applying the groups that they make."""
