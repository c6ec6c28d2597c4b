"""How alike two texts are. `notebook/duplicates.py` uses it to find duplicate notes."""
