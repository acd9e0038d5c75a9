"""How often each ranking method finds a false difference, and how often its intervals hold.

Run as `python -m benchmarks.error_rates [STUDIES]`. The studies are seeded.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Read when NumPy loads.

import sys

import numpy as np

from benchmarks.designs import DESIGNS, LIMITS
from scoring.stats.judgments import Judgments
from scoring.stats.methods import DEFAULT, METHODS, NIST
from scoring.stats.study import Study

OTHERS = [name for name in METHODS if name not in (DEFAULT, NIST)]
STUDIES = 2000
SHARE_FOR_OTHERS = 4
"""The other methods see one in this many, as they only need to be told apart."""


def outcome(method, study, truth):
    """Whether two equal peers are said to differ, and the shares of intervals that hold.

    A mean without an interval counts as missed. Equal peers may stand in any order, so a rank
    interval holds if it has room for all their places.
    """
    found = METHODS[method].compare(study)
    low, high, best, worst = METHODS[method].intervals(study, found)
    truth = np.broadcast_to(truth, found.means.shape)
    first, last = 1 + (truth[:, None] < truth).sum(1), (truth[:, None] <= truth).sum(1)
    return (
        (found.differ & (truth[:, None] == truth)).any(),
        np.mean((low <= truth) & (truth <= high)),
        np.mean((best <= first) & (last <= worst)),
    )


def rates(design, methods, studies):
    random = np.random.default_rng(1)
    drawn = (Study(Judgments.of(design.draw(random))) for _ in range(studies))
    return np.mean([[outcome(m, study, design.truth) for m in methods] for study in drawn], axis=0)


def row(name, design, studies=STUDIES):
    ((*own, ranks),) = 100 * rates(design, [DEFAULT], studies)
    rest = 100 * rates(design, OTHERS, studies // SHARE_FOR_OTHERS)
    first, *cells = (f"{false:.1f} / {held:.1f} |" for false, held, *_ in (own, *rest))
    return " ".join([f"| {name} |", first, f"{ranks:.1f} |", *cells])


if __name__ == "__main__":
    print(f"| Design | `{DEFAULT}` | Its ranks |", *(f"`{name}` |" for name in OTHERS))
    print("|---|" + "--:|" * (len(OTHERS) + 2))
    for name, design in (DESIGNS | LIMITS).items():
        print(row(name, design, *map(int, sys.argv[1:])), flush=True)
