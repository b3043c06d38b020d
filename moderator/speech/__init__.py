"""Audio in, speaker-labelled turns out."""
