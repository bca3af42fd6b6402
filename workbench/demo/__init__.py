"""The demo: a workspace of made-up abstracts."""
