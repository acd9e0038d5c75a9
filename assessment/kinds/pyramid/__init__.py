"""Building and reviewing pyramids, and matching peers against them."""
