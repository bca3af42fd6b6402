"""Which abstracts belong in the project: by their topic, by people's marks, and by a classifier of those marks."""
