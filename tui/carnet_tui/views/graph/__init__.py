"""The Graph view."""
