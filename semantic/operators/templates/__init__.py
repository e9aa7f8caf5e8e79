"""Sentence templates: matching them, and learning them from examples."""
