"""Where a meeting comes from: recordings, transcripts and sound devices."""
