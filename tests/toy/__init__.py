"""A kind of task from outside Mastaba, as small as one can be. `kind.py` is all of its rules."""
