"""Which role each column of a table plays: as it was stated, or as far as that is safe to guess."""
