"""Labelled documents in, a tagger out."""
