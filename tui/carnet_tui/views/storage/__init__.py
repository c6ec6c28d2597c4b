"""The Storage view."""
