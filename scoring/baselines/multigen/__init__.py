"""MultiGen, the summarizer for articles on one event: McKeown et al. (2001), section 2.3."""
