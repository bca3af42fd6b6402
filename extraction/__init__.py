"""Text and spans in, property records out."""
