"""Handing out work: `needs` finds what is missing, and `staffing` who should do it."""
