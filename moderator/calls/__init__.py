"""Taking part in a Teams, Zoom or Meet call."""
