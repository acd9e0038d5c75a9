"""Taking an import back whole, while nothing depends on it."""
