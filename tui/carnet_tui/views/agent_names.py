"""What a session is called on screen."""

from __future__ import annotations

from carnet.notebook.sessions import label_in


def session_name(session_id: str) -> str:
    """Its agent, and as much of its id as `carnet session undo` needs to find it."""
    return f"{label_in(session_id)} {session_id.rpartition('-')[2][:4]}"
