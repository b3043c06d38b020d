"""Zoom's Realtime Media Streams: a call's sound and chat, without a bot in the call."""
