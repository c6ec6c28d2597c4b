"""What agents are given to read."""
