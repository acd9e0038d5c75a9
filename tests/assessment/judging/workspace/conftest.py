import pytest

from tests.cast import assign, build_pyramid


@pytest.fixture
def matching(case, assessor):
    """`matching(text)` gives an open match of peer 1, with that text if one is given."""
    build_pyramid(case, assessor)

    def assigned(text=None):
        if text is not None:
            case.summaries.filter(peer__code="1").update(text=text)
        return assign("match", case, assessor, "1")

    return assigned


@pytest.fixture
def ratings(case, assessor):
    """Three open ratings, in the order in which they come."""
    assignments = [assign("rate", case, assessor, peer) for peer in "123"]
    return sorted(assignments, key=lambda assignment: assignment.position)
