"""A workspace's word vectors."""

EPOCHS = 30
