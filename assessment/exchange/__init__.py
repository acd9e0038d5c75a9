"""Files in and out: imports, exports and campaign archives."""
