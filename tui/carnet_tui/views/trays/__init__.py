"""The Trays view."""
