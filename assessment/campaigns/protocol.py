"""A campaign's protocol, which is data, and the presets that NIST's evaluations give."""

from typing import Annotated

from msgspec import Meta, Struct

Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=1, le=100)]


class Question(Struct, frozen=True, forbid_unknown_fields=True):
    metric: Annotated[str, Meta(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=60)]
    title: str
    text: str = ""
    low: int = 1
    high: int = 5
    labels: tuple[str, ...] = ()
    """None, one for each end of the scale, or one for each point."""
    blind: bool = False
    """Asked without the topic or any model in view."""


class Protocol(Struct, frozen=True, forbid_unknown_fields=True):
    sets: tuple[str, ...] = ("",)
    """Labels of a topic's document sets, in reading order; one empty label for a single set."""
    word_limits: tuple[int, ...] = (0,)
    """Zero stands for no limit."""
    models_per_set: Count = 4
    develop_topics: bool = False
    write_models: bool = False
    pyramids: bool = False
    review_pyramids: bool = False
    grading: bool = False
    questions: tuple[Question, ...] = ()
    judgments_per_item: Count = 1
    overlap: Share = 0
    """The share of items that get one judgment more."""
    repeats: Share = 0
    """The share of items that come to their assessor a second time, unannounced."""
    runs_per_team: Count = 3
    judged_priorities: Count = 2
    suggestions: bool = True


NIST_SCALE = ("Very Poor", "Poor", "Barely Acceptable", "Good", "Very Good")


def _nist(metric: str, title: str, text: str, blind: bool = False) -> Question:
    return Question(metric, title, text, labels=NIST_SCALE, blind=blind)


READABILITY = _nist(
    "readability",
    "Readability",
    "How fluent and well organized is the text, whatever it says?",
    blind=True,
)
RESPONSIVENESS = _nist(
    "responsiveness",
    "Overall responsiveness",
    "How well does it meet the topic's need, in both content and language?",
)
CONTENT_RESPONSIVENESS = _nist(
    "content-responsiveness",
    "Content responsiveness",
    "How much of what the topic asks for does it tell?",
)
QUALITY_QUESTIONS = tuple(
    _nist(title.lower().replace(" ", "-"), title, text, blind=True)
    for title, text in [
        ("Grammaticality", "Is it free of broken sentences, datelines and leftover markup?"),
        ("Non-redundancy", "Does it avoid saying a fact or a full name again without need?"),
        ("Referential clarity", "Can you tell who or what each mention means?"),
        ("Focus", "Does every sentence bear on the rest?"),
        ("Structure and coherence", "Do the sentences build into an organized account?"),
    ]
)
STANDARD_QUESTIONS = (*QUALITY_QUESTIONS, READABILITY, CONTENT_RESPONSIVENESS, RESPONSIVENESS)


class Preset(Struct, frozen=True):
    title: str
    description: str
    protocol: Protocol


PRESETS = {
    "tac2008": Preset(
        "TAC 2008",
        "Initial and update summaries of 100 words; pyramids, readability and responsiveness.",
        Protocol(("A", "B"), (100,), pyramids=True, questions=(READABILITY, RESPONSIVENESS)),
    ),
    "duc2005": Preset(
        "DUC 2005-2007",
        "Summaries of 250 words; pyramids, five quality questions and content responsiveness.",
        Protocol(
            word_limits=(250,),
            pyramids=True,
            questions=(*QUALITY_QUESTIONS, CONTENT_RESPONSIVENESS),
        ),
    ),
    "duc2001": Preset(
        "DUC 2001",
        "Summaries of 50 to 400 words, graded unit by unit against a human's summary.",
        Protocol(word_limits=(50, 100, 200, 400), models_per_set=1, grading=True),
    ),
    "ratings": Preset(
        "Ratings only",
        "Rate any texts on your own questions. No documents or models are needed.",
        Protocol(questions=(READABILITY, RESPONSIVENESS)),
    ),
}
