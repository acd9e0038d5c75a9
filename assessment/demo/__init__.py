"""The demo campaigns. Their news is invented, model-written and model-labelled."""
