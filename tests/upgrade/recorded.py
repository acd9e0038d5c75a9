"""The fixtures of release 0.1.0, and how today's answers may differ from those it gave.

scripts/make_release_fixtures.py made them from the demo: model-written and model-labelled.
They stand for what users have stored, so they are never made again by a later version.
"""

import json
import lzma
import math
from pathlib import Path

from tests.upgrade.reading import CAMPAIGNS

FIXTURES = Path(__file__).parent / "0.1.0"
_ABSENT = "(absent)"


def unpacked(name, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(lzma.decompress((FIXTURES / name).read_bytes()))
    return target


def differences(then, now, path=""):
    """Each place where `now` is not as `then`. It may have further fields, but no further entry."""
    if isinstance(then, dict) and isinstance(now, dict):
        keys = then | now if path.endswith("/entries") else then
        pairs = [(key, then.get(key, _ABSENT), now.get(key, _ABSENT)) for key in keys]
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        pairs = zip(range(len(then)), then, now, strict=True)
    elif isinstance(then, int | float) and isinstance(now, int | float):
        return [] if math.isclose(then, now, abs_tol=1e-6) else [f"{path}: {then} became {now}"]
    else:
        return [] if then == now else [f"{path}: {then!r:.300} became {now!r:.300}"]
    return [found for key, old, new in pairs for found in differences(old, new, f"{path}/{key}")]


def _compared(then, now):
    """The same names, and under each the same value."""
    return differences(then, now) + [f"/{name} is new" for name in now if name not in then]


def _without(names, found):
    return {name: value for name, value in found.items() if name not in names}


class Recorded:
    """What the release said of one database. Each check lists the differences that are not meant.

    `states` names an assignment for each awkward state, and `may_differ` those that get leeway:

    | Key | May |
    |---|---|
    | `reopened` | be done, and be exported with its last finished entries, given here |
    | `scores` | change or appear, as the reopened judgments count |
    | `taken_over` | be done, and so be exported |
    | `flag_only` | be left out of the judgments |
    | `drafts` | be left out of the pyramid's versions |

    No `edition` is recorded.
    """

    def __init__(self, database):
        found = json.loads(lzma.decompress((FIXTURES / database / "recorded.json.xz").read_bytes()))
        self.tokens, self.sign_in = found["tokens"], found["sign_in"]
        self.states, self.may_differ = found["states"], found["may_differ"]
        self.planned, self.campaigns = found["planned"], found["campaigns"]

    def check(self, part, read, same_ids=True):
        found = []
        for slug in CAMPAIGNS:
            then, now = self.campaigns[slug][part], read[slug][part]
            if part == "assignments" and not same_ids:
                then = {name: _without(["id"], row) for name, row in then.items()}
            found += [f"{slug}{each}" for each in getattr(self, f"_{part}")(then, now)]
        return found

    def _assignments(self, then, now):
        return _compared(self._maybe_done(then, now), now)

    def _maybe_done(self, then, now):
        return then | {
            name: then[name] | {"status": "done"}
            for name in [*self.may_differ["reopened"], *self.may_differ["taken_over"]]
            if name in then and now.get(name, {}).get("status") == "done"
        }

    def _judgments(self, then, now):
        then = self._maybe_done(then, now)
        for name, entries in self.may_differ["reopened"].items():
            if name in then and name in now:
                finished = then[name] | {"entries": entries}
                if not differences(finished, now[name]):
                    then[name] = finished
        left_out = [name for name in self.may_differ["flag_only"] if name not in now]
        done = [n for n in self.may_differ["taken_over"] if now.get(n, {}).get("status") == "done"]
        return _compared(_without(left_out, then), _without(done, now))

    def _ratings(self, then, now):
        counting_again = {
            f"{name}: {key.removeprefix('answer:')}": value
            for name, entries in self.may_differ["reopened"].items()
            for key, value in entries.items()
        }
        return _compared(then | {n: v for n, v in counting_again.items() if n in now}, now)

    def _scores(self, then, now):
        metrics, free = {name.split()[-1] for name in then}, self.may_differ["scores"]
        known = {name: value for name, value in now.items() if name.split()[-1] in metrics}
        gone = [f"/{name} is gone" for name in free if name in then and name not in now]
        return _compared(_without(free, then), _without(free, known)) + gone

    def _pyramids(self, then, now):
        left_out = [name for name in self.may_differ["drafts"] if name not in now]
        return _compared(_without(left_out, then), now)

    def _releases(self, then, now):
        return _compared(then, now)
