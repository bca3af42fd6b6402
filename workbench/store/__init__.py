"""The workspace's SQLite database, one module for each kind of thing in it."""
