"""Stored scores, analyses and releases."""
