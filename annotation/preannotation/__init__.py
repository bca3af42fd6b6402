"""Suggesting spans without a model: from dictionaries, patterns and each abstract's own abbreviations."""

from annotation.preannotation.tagger import DictionaryTagger, GapFiller

__all__ = ["DictionaryTagger", "GapFiller"]
