"""What assessors are told about each kind of task: a default, or the organizer's own text."""

from django.db import transaction

from assessment.campaigns.models import Campaign
from assessment.judging.models import Kind
from scoring.errors import InputError

MAX_LENGTH = 20_000
DEFAULTS: dict[str, str] = {
    Kind.TOPIC: """\
A topic is something that a reader wants to know, with the documents that answer it. Search the \
pool, read, and choose documents that bear on one story. Then write a short title, and a \
narrative that says what the reader is after. Where there are several sets, each later set should \
hold later news.

Example. Title: “Flooding of the Alder valley”. Narrative: “Describe the damage that the flood \
did, and what was done for those who lost their homes.”""",
    Kind.WRITE: """\
A model summary is the standard that other summaries are measured against. Read the topic and all \
the documents, then answer the topic in your own words, within the limit. Write whole sentences, \
and add nothing that the documents do not say. For a later set, assume that the reader knows the \
earlier ones, and tell only what is new.

Example. Set A reported that a dam broke. For set B, leave that out and write: “An inquiry blamed \
the dam's failure on a blocked spillway.”""",
    Kind.PYRAMID: """\
A Summary Content Unit (SCU) is one small piece of information. A contributor is the wording with \
which one model summary expresses it, and an SCU's weight is the number of models that do. Go \
through the first model and make an SCU of each piece. In the other models, add wording that means \
the same to the SCU that exists, and make new SCUs of the rest. Give each a label that can be \
understood alone.

Example. Model 1 says “The dam broke on Sunday, flooding two villages”. Model 2 says “Two villages \
were under water”. That makes three SCUs: “The dam broke” (weight 1), “It broke on Sunday” \
(weight 1) and “Two villages were flooded” (weight 2).""",
    Kind.REVIEW: """\
A pyramid lists the pieces of information (Summary Content Units, or SCUs) in the model summaries. \
Check that each SCU holds one piece, that its contributors mean the same, that no two SCUs say the \
same, and that no content is left out. Approve the pyramid, or send it back and say what to change.

Example. “The dam broke and two villages were flooded” holds two pieces. Send it back with: \
“Split SCU 4.”""",
    Kind.MATCH: """\
A peer is a summary that is being judged. A Summary Content Unit (SCU) is one piece of information \
from the model summaries. Wherever the peer expresses an SCU, select those words and pick the SCU. \
The meaning counts, not the wording. One sentence may express several SCUs. Mark an SCU again if \
the peer repeats it. If the peer expresses none, say so with “Nothing matches”.

Example. “Water covered a pair of hamlets” matches the SCU “Two villages were flooded”. “The river \
was high” does not: it does not tell the reader that.""",
    Kind.SEGMENT: """\
A model unit is a stretch of the model summary that states one fact. The text starts out split \
into sentences. Split a sentence that holds several facts, and merge pieces that mean nothing apart.

Example. “The dam broke on Sunday, and two villages were flooded.” becomes two units, with the \
second starting at “and”.""",
    Kind.GRADE: """\
A peer is a summary that is being judged; its sentences are the peer units. A model unit is one \
fact of the model summary. First rate the peer's language. Then, for each model unit, mark all \
peer units that share content with it, and grade how much of the model unit they express together. \
Last, rate the peer units that you never marked.

Example. The model unit is “Two villages were flooded on Sunday”, and peer unit 3 says “Two \
villages were flooded”. Mark 3, and grade it “Most”.""",
    Kind.RATE: """\
Read the whole summary, then answer each question on its own. Judge language as if you knew \
nothing of the topic. Judge content by what the topic asks for; in a later set, what earlier sets \
already told the reader earns nothing. Use the whole scale.

Example. “The dam broke on Sunday. He said so. The dam broke.” repeats itself and never says who \
“he” is, so it reads poorly, even if it is true.""",
}


def text_for(campaign: Campaign, kind: str) -> str:
    return str(campaign.guidelines.get(kind) or DEFAULTS[kind])


def all_of(campaign: Campaign) -> list[dict[str, str]]:
    return [{"kind": k.value, "title": k.label, "text": text_for(campaign, k)} for k in Kind]


@transaction.atomic
def rewrite(campaign: Campaign, kind: str, text: str) -> None:
    """An empty text brings the default back."""
    text = text.replace("\r\n", "\n").strip()
    if len(text) > MAX_LENGTH:
        raise InputError(f"Guidelines may have {MAX_LENGTH:,} characters at most.")
    stored = Campaign.objects.select_for_update(no_key=True).get(pk=campaign.pk).guidelines
    stored.pop(kind, None)
    campaign.guidelines = stored if text in ("", DEFAULTS[kind]) else stored | {kind: text}
    campaign.save(update_fields=["guidelines"])
