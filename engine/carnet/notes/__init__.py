"""The note model: parsing, names and links. Pure functions of text."""
