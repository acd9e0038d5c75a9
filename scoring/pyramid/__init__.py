"""The pyramid method."""
