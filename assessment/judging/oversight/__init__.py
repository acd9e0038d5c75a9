"""The organizer's side of judging: planning, tracking and quality."""
