"""One module for each view. `catalogue.py` lists them, and `base.py` says what a view is."""
