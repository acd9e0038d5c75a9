"""A whole campaign in one file: gzipped JSON Lines, table by table, taken from the models."""
