"""The Skills view."""
