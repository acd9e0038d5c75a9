"""The REST API for planning and tracking work."""
