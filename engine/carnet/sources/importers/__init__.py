"""Sources that a person imports once: Claude Code's memory, and folders of markdown."""
