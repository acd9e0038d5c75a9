"""One app for each family of tasks. Nothing else names a kind, except the demo."""
