"""The organizer's results: analyses that are computed in jobs, and kept until scores change."""
