"""Bringing files into a campaign: read them, compare them with what is there, store the rest."""
