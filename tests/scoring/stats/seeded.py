import numpy as np


def scores(peers, topics, gaps=0.0, seed=0, spread=0.5):
    """Peers by topics, with peer and topic effects; no row or column is empty."""
    random = np.random.default_rng(seed)
    values = spread * random.normal(size=(peers, 1)) + random.normal(size=topics)
    values += random.normal(size=(peers, topics))
    missing = random.random((peers, topics)) < gaps
    missing[0] = missing[:, 0] = False
    return np.where(missing, np.nan, values)
