"""Tidy: the suggestions that need a person, and the answers that settle them."""
