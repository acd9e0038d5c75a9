"""Browsing and correcting topics, documents and summaries, sparing judged work."""
