"""Readers and writers of the files that evaluations come in."""
