"""DUC 2001: segmenting a model, and grading peers against its units."""
