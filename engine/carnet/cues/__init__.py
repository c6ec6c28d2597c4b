"""Choosing the notes to push to an agent on a cue: a file, a command, a failure or a prompt."""
