"""The pages for the protocol and its questions."""
