"""Notes, decisions, actions and answers that cite what was said."""
