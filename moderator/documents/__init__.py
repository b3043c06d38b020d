"""What transcripts and agendas have in common: files, Word documents, Markdown and people's names."""
