"""Scores, statistics and file formats for summary evaluation, on plain data."""
