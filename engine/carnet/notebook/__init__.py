"""The notebook: the one write path, and what reads and rearranges notes."""
