"""Developing topics and writing models."""
