"""The layouts that transcripts come in."""
