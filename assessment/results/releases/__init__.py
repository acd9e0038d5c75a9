"""Releases: frozen, numbered snapshots, from which comes all that a team sees."""
