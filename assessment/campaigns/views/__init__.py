"""The pages for creating and setting up a campaign, and for its people."""
