"""Living guidelines: versions, the draft, what a change affects, and dictionaries that grow."""
