"""Fills the database of a real server with campaigns in the shape of TAC 2008, in invented words.

`python -m tests.crowd_campaign JSON` takes the number of assessors and each campaign's arguments,
and prints the assessors' session keys.
"""

import json
import os
import sys

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "assessment.config.settings"
django.setup()

from django.conf import settings  # noqa: E402
from django.db import connection, transaction  # noqa: E402
from django.utils import timezone  # noqa: E402

from assessment.accounts.models import Person  # noqa: E402
from assessment.campaigns.contents import complete_topic, live_cases  # noqa: E402
from assessment.campaigns.models import Campaign, Peer, Phase, Role, Summary  # noqa: E402
from assessment.campaigns.protocol import PRESETS  # noqa: E402
from assessment.config import rows  # noqa: E402
from assessment.config.migrating import migrate  # noqa: E402
from assessment.judging.assignments import new_assignment  # noqa: E402
from assessment.judging.models import Assignment, Version  # noqa: E402
from assessment.kinds.pyramid.models import SCU  # noqa: E402
from tests.cast import client_of  # noqa: E402
from tests.crowd import MODELS, SCUS, invented_text, marked  # noqa: E402


def make(slug, people, kinds, topics=48, systems=69, common_queue=False, judged=False, **fields):
    """The first of the people also organizes."""
    campaign = Campaign(slug=slug, name=slug, phase=Phase.ASSESSMENT, **fields)
    campaign.protocol = PRESETS["tac2008"].protocol
    campaign.save()
    campaign.memberships.create(person=people[0], role=Role.ORGANIZER)
    for person in people:
        campaign.memberships.create(person=person, role=Role.ASSESSOR)
    for number in range(topics):
        complete_topic(campaign.topics.create(code=f"T{number}", title=f"Topic {number}"))
    peers = [campaign.peers.create(code=code, kind=Peer.Kind.HUMAN) for code in MODELS]
    peers += [campaign.peers.create(code=str(number)) for number in range(systems)]

    cases, work = list(live_cases(campaign)), []
    for case in cases:
        texts = [invented_text(f"{case.document_set} {peer}") for peer in peers]
        summaries = Summary.objects.bulk_create(
            Summary(case=case, peer=p, submitted_text=t, text=t, is_model=p.code in MODELS)
            for p, t in zip(peers, texts, strict=True)
        )
        pyramid = _add_pyramid(case, texts[: len(MODELS)])
        work += [(new_assignment(k, case, s.pk), s.text, pyramid) for k in kinds for s in summaries]
    for number, (assignment, *_) in enumerate(work):
        assignment.status = "done" if judged else "open"
        assignment.finished_at = timezone.now() if judged else None
        assignment.assessor = None if common_queue else people[number * len(people) // len(work)]
    Assignment.objects.bulk_create([assignment for assignment, *_ in work], batch_size=2000)
    if judged:
        _add_judgments(work, campaign.protocol.questions)


def _add_pyramid(case, models):
    texts = [{"author": code, "text": text} for code, text in zip(MODELS, models, strict=True)]
    pyramid = case.pyramids.create(version=1, state="current", model_texts=texts)
    SCU.objects.bulk_create(
        SCU(
            pyramid=pyramid,
            uid=uid,
            label=models[0][uid * 5 : uid * 5 + 60],
            contributors=[marked(uid * 5, model) for model in range(1 + uid % len(models))],
        )
        for uid in range(1, SCUS + 1)
    )
    return pyramid


def _add_judgments(work, questions):
    rated = Version({f"answer:{question.metric}": 4.0 for question in questions})
    matches = {
        f"match:{uid}": {"contributors": [marked(uid * 100)], "comment": ""} for uid in (1, 2, 3)
    }
    for assignment, text, pyramid in work:
        matched = assignment.kind == "match" and Version(
            matches, {"text": text, "pyramid": pyramid.key}
        )
        assignment.finished = matched or rated
    for some in rows.in_groups(assignment for assignment, _, _ in work):
        rows.update(some, ["finished"])


def main(assessors, campaigns):
    migrate()
    with transaction.atomic():
        people = Person.objects.bulk_create(
            Person(name=f"Assessor {number}", email=f"assessor.{number}@example.org")
            for number in range(assessors)
        )
        for slug, arguments in campaigns.items():
            make(slug, people, **arguments)
        sessions = [client_of(p).cookies[settings.SESSION_COOKIE_NAME].value for p in people]
    if connection.vendor == "postgresql":
        # As autovacuum would within a minute.
        connection.cursor().execute("ANALYZE")
    print(json.dumps(sessions))


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
