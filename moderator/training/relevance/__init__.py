"""Training the model that follows the agenda, hears drift and grades relevance."""
