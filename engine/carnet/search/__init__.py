"""Finding notes by their words, and by their meaning."""
