"""What Carnet does when an agent's program runs one of its hooks. It is the same for every agent."""
