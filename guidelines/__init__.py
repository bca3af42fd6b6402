"""What is labelled and how: ontologies, guideline text, dictionaries and the property table."""
