"""The organizer's pages. Each reads a form, calls one action, and says what happened."""
