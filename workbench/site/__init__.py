"""The web site: one blueprint for each area, and no logic of its own."""
