"""Rating summaries on the protocol's questions."""
