"""The Chats view."""
