"""The pages for planning and tracking work."""
