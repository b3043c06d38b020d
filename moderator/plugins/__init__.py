"""Plugins: sources, outputs, recognisers, writers, and passes after the meeting."""

import pluggy

hookimpl = pluggy.HookimplMarker("moderator")
