"""Ghostlight marks the paragraphs that a language model probably wrote."""

__version__ = "0.1.0"
