"""The Notes view: the list, the note under the cursor, and all that a person does to notes."""
