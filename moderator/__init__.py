"""A live meeting moderator that runs on your own machine."""
