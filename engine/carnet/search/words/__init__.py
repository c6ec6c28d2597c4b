"""Search by words: the Whoosh index, its tokens and its ranking."""
