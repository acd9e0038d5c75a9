"""Each analysis takes a Dataset and Options and yields Tables. The catalogue names them."""
