"""Keeping a notebook in order."""
