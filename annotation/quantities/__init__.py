"""Finding quantities in text: numbers, ranges and lists, with their units as written."""

from annotation.quantities.grammar import Measure, Quantity, find_quantities

__all__ = ["Measure", "Quantity", "find_quantities"]
