"""How alike two texts are. `notebook/` uses it to find the notes that conflict or are duplicates."""
