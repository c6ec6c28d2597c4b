"""The team folder, through which git carries notes between clones."""
