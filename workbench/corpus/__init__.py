"""Reading the files that a lab's abstracts arrive in, and cleaning their text."""
