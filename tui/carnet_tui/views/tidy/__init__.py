"""The Tidy view."""
