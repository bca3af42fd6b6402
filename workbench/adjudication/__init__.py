"""The curator's work: the queue, settling documents, like cases and suspect labels."""
