"""The Rows view."""
