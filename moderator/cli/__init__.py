"""The moderator command."""
