"""Model-written news about events that never happened."""

from datetime import datetime, timedelta

from scoring.baselines import SUMMARIZERS
from scoring.baselines.analysis import parse_articles
from scoring.baselines.preprocessing import Article
from scoring.formats.news import Document
from tests.needs import need

BRIDGE = "Flood water destroyed the old railway bridge over the river on Monday night."
BRIDGE_AGAIN = "The old railway bridge over the river was destroyed by flood water on Monday."
SCHOOLS = "The council closed all twelve schools in the valley for the rest of the week."
SCHOOLS_AGAIN = "All twelve schools in the valley were closed by the council for the week."
BAKERY = "A bakery on the hill handed out warm loaves to tired volunteers at dawn."
SHEEP = "Farmers further north moved several hundred sheep to higher pastures before dark."
REPAIRS = "Engineers will begin to build a temporary steel crossing early next month."


def document(text, day=0, name=None):
    date = None if day is None else datetime(2020, 1, 1) + timedelta(days=day)
    return Document(name or f"day-{day}", "", date, text)


def flood(days_apart=1):
    stories = [(BRIDGE, SCHOOLS, BAKERY), (BRIDGE_AGAIN, SHEEP, SCHOOLS_AGAIN), (BRIDGE, REPAIRS)]
    return [document("\n\n".join(story), n * days_apart) for n, story in enumerate(stories)]


def need_nlp():
    obstacle = SUMMARIZERS["columbia"].obstacle()
    need(not obstacle, obstacle)


def parsed(*articles):
    """The sentences of articles that are each one sentence, or a list of one a paragraph."""
    need_nlp()
    stories = [[story] if isinstance(story, str) else story for story in articles]
    return list(
        parse_articles(Article("", None, tuple((text,) for text in story)) for story in stories)
    )
