"""Choosing the abstracts of a round, and replaying rounds to see what the choice is worth."""
