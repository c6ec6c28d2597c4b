"""The Monitor view."""
