"""Suggestions in the workspace. None counts until a person accepts it."""
