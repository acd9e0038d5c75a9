"""The pages for browsing and correcting material."""
