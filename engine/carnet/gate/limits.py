"""How much gets in."""

AGENT_NOTE = 4 * 1024
PERSON_NOTE = 32 * 1024
FACT = 1_200
"""In characters."""
ROW = 4 * 1024
ROWS = 10_000
DOCUMENTS = 100
COLUMNS = 50
LIVE_NOTES = 1_000
WAITING_FILES = 20
FLOOD = 200
"""With more files than this in one inbox, those that do not go in are refused together, unread."""
SCREENED_FILE = 1024 * 1024
"""A larger file is never read, and so never shown."""
