"""Changing a campaign's protocol, also while it is being judged."""
