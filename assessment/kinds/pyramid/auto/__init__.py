"""Scoring runs against the finished pyramids with no assessor."""
