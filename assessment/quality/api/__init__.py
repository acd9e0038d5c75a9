"""The REST API for agreement, adjudication and history."""
