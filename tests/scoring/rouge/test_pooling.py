import numpy as np

from scoring.rouge.pooling import rounded


def test_rounding_is_that_of_printf_also_on_near_ties():
    values = (np.arange(20_000) + 0.5) / 100_000
    expected = [float(f"{value:.5f}") for value in values]
    assert rounded(values).tolist() == expected != np.round(values, 5).tolist()
