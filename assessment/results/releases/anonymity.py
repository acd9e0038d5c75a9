"""The ids under which peers appear in a release."""

import re
import secrets
from collections.abc import Iterable, Mapping

from assessment.campaigns.models import Peer
from assessment.submissions.runs import FIRST_PEER_ID


def aliases(peers: Iterable[Peer], earlier: Mapping[str, str]) -> dict[str, str]:
    """By code. An uploaded run's code may be its name, so it gets a number drawn at random.

    A peer keeps the id that `earlier` releases gave it, and no id is given out twice.
    """
    found = dict(earlier)
    new = [peer for peer in peers if peer.code not in found]
    taken = set(found.values())
    found |= {
        peer.code: peer.code for peer in new if _tells_nothing(peer) and peer.code not in taken
    }
    named = [peer.code for peer in new if peer.code not in found]
    taken = {*found.values(), *found}
    numbers = map(
        str, range(FIRST_PEER_ID, FIRST_PEER_ID + max(900, 2 * (len(taken) + len(named))))
    )
    free = [number for number in numbers if number not in taken]
    return found | dict(zip(named, secrets.SystemRandom().sample(free, len(named)), strict=True))


def _tells_nothing(peer: Peer) -> bool:
    """A number, a human's letter as at NIST, or a built-in summarizer."""
    pattern = "[0-9]+|[A-Z]" if peer.kind == Peer.Kind.HUMAN else "[0-9]+"
    return bool(re.fullmatch(pattern, peer.code)) or peer.code == peer.summarizer


def revealed_name(peer: Peer) -> str:
    """Humans are assessors, whom no release names."""
    if peer.kind == Peer.Kind.HUMAN:
        return ""
    name = peer.title
    return f"{name} ({peer.team.name})" if peer.team and peer.team.name not in name else name
