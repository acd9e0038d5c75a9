"""Tables of `scoring.reports` as parts of a page."""
