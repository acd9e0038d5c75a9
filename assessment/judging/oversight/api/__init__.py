"""The REST API for planning, tracking and quality."""
