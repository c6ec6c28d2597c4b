"""Chats: the conversations that `carnet run` started, a copy of their messages, and resuming them."""
