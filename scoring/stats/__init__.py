"""Statistics on arrays. Scores are peers by topics, with NaN where a summary is unjudged.

A statistic that the data cannot give is NaN here; `scoring.reports` puts that into words.
SciPy is imported as `scipy` alone, which loads its slow submodules only on first use.
"""
