"""The ledger: each project's SQLite database, with a module for each of its tables."""
