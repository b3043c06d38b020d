"""The chair's dashboard and the room view."""
