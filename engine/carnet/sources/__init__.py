"""Where drafts come from: inboxes, folders, Claude Code and edits by hand."""
