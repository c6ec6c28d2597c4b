"""What is on disk: projects, note files and the ledger. All SQL is here."""
