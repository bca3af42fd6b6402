"""Laying versions of a text over each other, so that a curator can decide between them."""
