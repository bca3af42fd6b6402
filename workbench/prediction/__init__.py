"""Predicting a property from the structure of a repeat unit. Modules that import RDKit are imported on use."""
