"""Registering Carnet in an agent's own settings, as `carnet setup` does."""
