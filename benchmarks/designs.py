"""Seeded studies whose true means are known, for the simulation of the ranking methods.

A design draws peers by topics, or peers by topics by assessors, with NaN for what is unjudged.
"""

import json
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from scipy import integrate, optimize, special, stats

from benchmarks.duc_sets import data_folder

COHERENCE = "studies/coherence/model_logit_likert_cnndm_coherence.json"


class Design(NamedTuple):
    draw: Callable[[np.random.Generator], np.ndarray]
    truth: object
    """The peers' true means, or one mean for all."""


def normal(random, peers, topics, spreads=1.0, means=0.0):
    own = np.reshape(spreads, (-1, 1)) * random.normal(size=(peers, topics))
    return np.reshape(means, (-1, 1)) + random.normal(size=topics) + own


def coin_flips(random, topics):
    first = random.integers(2, size=topics).astype(float)
    return np.array([first, 1 - first])


def variants(random):
    """Six that share nearly all of their luck, and two others."""
    scores = normal(random, 8, 50, [0.3] * 6 + [1, 1])
    scores[:6] += random.normal(size=50)
    return scores


def five_points(scores):
    return (3 + scores / 1.5).round().clip(1, 5)


def ties(random, peers, topics):
    return five_points(normal(random, peers, topics))


def rare(random):
    """Yes or no, with yes for one summary in eight."""
    return (random.random((6, 40)) < random.beta(1, 7, size=40)).astype(float)


def skewed(random):
    return random.gamma(4, 1 / 4, 20) * random.exponential(size=(10, 20))


def exponential(random, peers, topics):
    return random.exponential(size=(peers, topics))


def one_skewed(random, peers, topics):
    """The first peer's scores are exponential. The others' are normal, and vary far less."""
    return np.vstack([exponential(random, 1, topics), random.normal(1, 0.3, (peers - 1, topics))])


def gaps(random, peers, topics, share):
    scores = normal(random, peers, topics)
    scores[random.random(scores.shape) < share] = np.nan
    return scores


def easy_topics(random):
    """The last peer has only the easier third of the topics."""
    ease = random.normal(size=45)
    scores = ease + random.normal(size=(5, 45))
    scores[-1, ease < np.quantile(ease, 2 / 3)] = np.nan
    return scores


def panel(random, peers, topics, assessors, taste):
    """Everyone judges everything. Assessors differ in leniency, and in their taste for peers."""
    shape = (peers, topics, assessors)
    tastes = taste * random.normal(size=(peers, 1, assessors))
    own = normal(random, peers, topics, 0.7)[..., None] + 0.7 * random.normal(size=shape)
    return own + random.normal(size=assessors) + tastes


def queue(random, peers, topics, assessors, each=1, taste=0.3):
    """Each summary goes to whoever comes next, and some come four times as often as others."""
    scores = panel(random, peers, topics, assessors, taste)
    turn = random.exponential(size=scores.shape) / np.geomspace(1, 4, assessors)
    return np.where(turn <= np.sort(turn)[..., each - 1 : each], scores, np.nan)


def one_busy(random):
    """Of five assessors, one does four fifths of the work."""
    who = random.choice(5, size=(3, 60), p=[0.8, *[0.05] * 4])
    return np.where(who[..., None] == np.arange(5), panel(random, 3, 60, 5, 0.4), np.nan)


def by_topic(random, peers, topics, assessors):
    """As at NIST, one assessor has all the peers of a topic."""
    own = np.arange(topics)[:, None] % assessors == np.arange(assessors)
    return np.where(own, panel(random, peers, topics, assessors, 0.3), np.nan)


def lopsided(random):
    """Three assessors, from harsh to lenient, who each judge mostly one peer."""
    scores = normal(random, 3, 40)[..., None] + [-1, 0, 1]
    other = random.integers(3, size=(3, 40))
    who = np.where(random.random((3, 40)) < 0.7, np.arange(3)[:, None], other)
    return np.where(who[..., None] == np.arange(3), scores, np.nan)


@cache
def coherence_model():
    """Steen and Markert's ordinal model: its thresholds, and the covariances of a document's and
    an annotator's effects on the five systems."""
    model = json.loads((data_folder() / COHERENCE).read_text())
    slopes = np.eye(5)
    slopes[:, 0] = 1
    effects = (model["random_effects"][name] for name in ("document", "annotator"))
    covariances = [slopes @ np.reshape(each, (5, 5)) @ slopes.T for each in effects]
    return np.array(model["thresholds"]), covariances


def coherence(random, topics, assessors):
    """With the systems' coefficients at zero, which makes them equal on the latent scale."""
    thresholds, covariances = coherence_model()
    documents, annotators = (
        random.multivariate_normal(np.zeros(5), covariance, count).T
        for covariance, count in zip(covariances, (topics, assessors), strict=True)
    )
    latent = documents[..., None] + annotators[:, None] + coherence_shifts()[:, None, None]
    return 1.0 + np.searchsorted(thresholds, latent + random.logistic(size=latent.shape))


def expected_rating(shift, deviation):
    thresholds, _ = coherence_model()
    nodes = np.linspace(-8, 8, 801)
    above = special.expit(shift + deviation * nodes[:, None] - thresholds).sum(1)
    return 1 + integrate.trapezoid(above * stats.norm.pdf(nodes), nodes)


@cache
def coherence_shifts():
    """The systems' spreads differ, so equal mean ratings take slightly different latent means."""
    deviations = np.sqrt(np.diag(sum(coherence_model()[1])))
    return np.array(
        [optimize.brentq(lambda x, d=d: expected_rating(x, d) - 4.5, -3, 3) for d in deviations]
    )


def of(draw, truth=0.0, **options):
    return Design(partial(draw, **options), truth)


STEPS = [0.0] * 4 + [1.0] * 4 + [2.0] * 4
DESIGNS = {
    "Coin flips as two scores, 12 topics": of(coin_flips, 0.5, topics=12),
    "Coin flips as two scores, 200 topics": of(coin_flips, 0.5, topics=200),
    "Five points, 2 peers, 4 topics": of(ties, 3, peers=2, topics=4),
    "Five points, 4 peers, 3 topics": of(ties, 3, peers=4, topics=3),
    "Five points, 5 peers, 10 topics": of(ties, 3, peers=5, topics=10),
    "Five points, 60 peers, 48 topics": of(ties, 3, peers=60, topics=48),
    "Rare yes, 6 peers, 40 topics": of(rare, 1 / 8),
    "Skewed, 10 peers, 20 topics": of(skewed, 1),
    "Exponential, 4 peers, 5 topics": of(exponential, 1, peers=4, topics=5),
    "A very skewed peer and a symmetric one, 20 topics": of(one_skewed, 1, peers=2, topics=20),
    "Six close variants and two others, 50 topics": of(variants),
    "Unequal variances, 8 peers, 30 topics": of(
        normal, peers=8, topics=30, spreads=[1] * 6 + [3] * 2
    ),
    "Three levels of 4 equal peers, 30 topics": of(normal, STEPS, peers=12, topics=30, means=STEPS),
    "A third unjudged, 10 peers, 25 topics": of(gaps, peers=10, topics=25, share=1 / 3),
    "One of 5 peers has only the easy topics, of 45": of(easy_topics),
    "Coherence model, 5 assessors rate all of 50 topics": of(
        coherence, 4.5, topics=50, assessors=5
    ),
    "Strong tastes, 5 assessors, 2 peers, 100 topics": of(
        panel, peers=2, topics=100, assessors=5, taste=0.5
    ),
    "Slight tastes, 5 assessors, 2 peers, 30 topics": of(
        panel, peers=2, topics=30, assessors=5, taste=0.2
    ),
    "8 assessors with 6 topics each, 12 peers": of(by_topic, peers=12, topics=48, assessors=8),
    "5 assessors with 10 topics each, 2 peers": of(by_topic, peers=2, topics=50, assessors=5),
    "Common queue, 6 assessors, 5 peers, 40 topics": of(queue, peers=5, topics=40, assessors=6),
    "Common queue, strong tastes, 5 assessors, 2 peers, 100 topics": of(
        queue, peers=2, topics=100, assessors=5, taste=0.6
    ),
    "One of 5 assessors does most of the work, 3 peers, 60 topics": of(one_busy),
    "Common queue, 60 assessors, 4 peers, 30 topics, twice": of(
        queue, peers=4, topics=30, assessors=60, each=2
    ),
    "3 assessors who each judge mostly one peer, 40 topics": of(lopsided),
}
LIMITS = {
    "A very skewed peer and a symmetric one, 10 topics": of(one_skewed, 1, peers=2, topics=10),
    "A very skewed peer and 5 symmetric ones, 20 topics": of(one_skewed, 1, peers=6, topics=20),
    "A very skewed peer and 5 symmetric ones, 50 topics": of(one_skewed, 1, peers=6, topics=50),
}
"""Around the point where too few topics show the skew for the default to hold its aim."""
