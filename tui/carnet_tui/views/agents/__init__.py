"""The Agents view."""
