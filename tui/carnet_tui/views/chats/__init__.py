"""The Chats view."""

from carnet_tui.views.chats.view import ChatsView

__all__ = ["ChatsView"]
