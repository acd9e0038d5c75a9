"""Built-in summarizers as peers: fixed points to compare the runs with."""
