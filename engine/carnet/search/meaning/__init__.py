"""Search by meaning: the embedding model and each note's vectors."""
