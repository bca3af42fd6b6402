"""Cleaning an abstract's text, once, on import."""


def clean(text: str) -> str:
    return " ".join(text.split())
