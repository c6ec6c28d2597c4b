"""Importing other tools' memory or a folder: the first-open offer, the tick list, and the work itself."""
