"""Rounds of labelling: choosing abstracts, dealing them out, following the work and learning from it."""
