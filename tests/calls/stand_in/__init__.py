"""Stand-ins for Teams, Zoom and Meet: pages after their documented flows, over a real Janus server."""
