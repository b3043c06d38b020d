"""Reading an agenda, following it, and speaking up when talk leaves it."""
