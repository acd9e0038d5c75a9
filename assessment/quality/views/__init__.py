"""The pages for agreement, adjudication and history."""
