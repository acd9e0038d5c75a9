import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import duc2007
from scoring.pyramid.structure import SCU, Annotation, Contributor, Match, Model, Part, Pyramid
from scoring.suggestions import Matcher, check, knowledge, propose
from scoring.suggestions.decisions import matched_uids
from scoring.suggestions.spans import best_runs
from tests.scoring.suggestions.ferry import (
    ARRESTED,
    PYRAMID,
    RESCUED,
    SANK,
    STORM,
    at,
    judged,
    quoted,
)

PEER = "Ticket prices rose last year. Local fishermen rescued forty passengers from the water."
PARAPHRASE = "Officers took the skipper into custody, a spokesman told reporters."


def test_with_no_judged_peer_the_pyramid_alone_finds_an_scu_and_its_sentence():
    prediction = Matcher(PYRAMID).predict(PEER)
    assert [uid for uid, p in prediction.presence.items() if p > 0.5] == [RESCUED]
    assert prediction.in_sentence(0)[0].probability < 0.1
    [guess] = prediction.in_sentence(1, limit=1)
    assert "fishermen rescued forty passengers" in quoted(PEER, [guess.span])[0]
    assert prediction.in_summary()[1].span == guess.span


def test_one_judged_peer_teaches_a_paraphrase_and_its_span():
    lesson = judged(PARAPHRASE, (ARRESTED, "Officers took the skipper into custody"))
    text = "Later, officers took the skipper into custody, a spokesman told reporters."
    assert Matcher(PYRAMID).predict(text).presence[ARRESTED] < 0.2
    [guess] = Matcher(PYRAMID, [lesson]).predict(text).in_sentence(0, 1)
    assert (guess.uid, guess.probability > 0.5) == (ARRESTED, True)
    assert quoted(text, [guess.span])[0].endswith("took the skipper into custody")


def test_refusals_lower_the_probability():
    before = Matcher(PYRAMID).predict(PEER).presence[RESCUED]
    after = Matcher(PYRAMID, [judged(PEER)] * 3).predict(PEER).presence[RESCUED]
    assert after < 0.5 < before


def test_a_selection_is_ranked_by_its_own_words_not_its_sentence():
    text = "The ferry sank near the harbour and police arrested the captain."
    prediction = Matcher(PYRAMID).predict(text)
    assert prediction.rank([at(text, "The ferry sank")])[0][0] == SANK
    ranked = prediction.rank([at(text, "police"), at(text, "the captain")])
    assert ranked[0][0] == ARRESTED
    assert sorted(uid for uid, _ in ranked) == [SANK, RESCUED, ARRESTED, STORM]


@pytest.mark.parametrize(
    ("language", "facts", "peer"),
    [
        (
            "ru",
            ["Паром затонул возле гавани.", "Рыбаки спасли сорок пассажиров."],
            "Цены выросли. Сорок пассажиров спасли местные рыбаки.",
        ),
        (
            "zh",
            ["渡轮在港口附近沉没。", "渔民救起四十名乘客。"],
            "票价上涨了。当地渔民救起了四十名乘客。",
        ),
        (
            "th",
            ["เรือข้ามฟากจมใกล้ท่าเรือ", "ชาวประมงช่วยผู้โดยสารสี่สิบคน"],
            "ราคาตั๋วเพิ่มขึ้นเมื่อปีที่แล้ว\n\nชาวประมงท้องถิ่นช่วยผู้โดยสารสี่สิบคน",
        ),
        (
            "hi",
            ["नौका बंदरगाह के पास डूब गई।", "मछुआरों ने चालीस यात्रियों को बचाया।"],
            "किराया बढ़ गया। स्थानीय मछुआरों ने चालीस यात्रियों को बचाया।",
        ),
    ],
)
def test_other_scripts_are_matched(language, facts, peer):
    text = " ".join(facts)
    scus = [SCU(uid, fact, (Contributor((at(text, fact),)),)) for uid, fact in enumerate(facts, 1)]
    prediction = Matcher(Pyramid((Model("A", text),), tuple(scus)), (), language).predict(peer)
    assert prediction.presence[1] < 0.2 < 0.5 < prediction.presence[2]
    assert prediction.in_summary()[1].span.start >= prediction.sentences[1].start


@pytest.mark.parametrize("text", ["", " \n", "... !"])
def test_a_summary_without_words_has_no_scu(text):
    guesses = Matcher(PYRAMID, [judged(text)]).predict(text).in_summary()
    assert [(guess.probability, guess.span) for guess in guesses] == [(0, Part(0, 0))] * 4


def test_a_long_summary_is_matched_to_its_end():
    prediction = Matcher(PYRAMID).predict("Ticket prices rose last year.\n" * 150 + PEER)
    assert prediction.probabilities[:, 1].argmax() == 151


def test_only_the_latest_peers_are_learnt_from_past_the_limit(monkeypatch):
    monkeypatch.setattr(knowledge, "MOST_JUDGED_WORDS", 60)
    peers = [judged(PARAPHRASE, (ARRESTED, "Officers took")), judged(PEER), judged(PEER)]
    assert Matcher(PYRAMID, peers).predict(PARAPHRASE).presence[ARRESTED] < 0.2
    assert Matcher(PYRAMID, peers[::-1][1:]).predict(PARAPHRASE).presence[ARRESTED] > 0.5


PIECES = "ferry|sank|The|40|İß|港|ก|😀|é|ͺ|½|,|.|!|--| | |. |\n"
texts = st.lists(st.sampled_from(PIECES.split("|")), max_size=25).map("".join)


@st.composite
def contributors(draw, text):
    offsets = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    parts = st.lists(offsets.map(lambda ends: Part(*ends)), min_size=1, max_size=2).map(tuple)
    return tuple(draw(st.lists(parts.map(Contributor), max_size=2)))


@st.composite
def annotations(draw):
    text = draw(texts)
    uids = draw(st.sets(st.integers(0, 4)))
    return Annotation(text, tuple(Match(uid, draw(contributors(text))) for uid in uids))


@given(st.data(), texts, st.integers(0, 3), st.lists(annotations(), max_size=3), annotations())
def test_any_input_gives_probabilities_and_spans_inside_sentences(data, model, scus, peers, new):
    scus = [SCU(n + 1, data.draw(texts), data.draw(contributors(model))) for n in range(scus)]
    matcher = Matcher(Pyramid((Model("A", model),), tuple(scus)), [*peers, new])
    prediction = matcher.predict(new.text)
    chances = [guess.probability for guess in prediction.in_summary()]
    chances += [p for _, p in prediction.rank([Part(0, len(new.text) // 2)])]
    assert len(chances) == 2 * len(scus)
    assert all(0 <= chance <= 1 for chance in chances)
    for sentence, _, proposals, candidates in propose(matcher, new.text):
        for part in [p for each in proposals for p in each.parts] + [g.span for g in candidates]:
            assert sentence.start <= part.start < part.end <= sentence.end
    assert not {guess.uid for guess in check(matcher, new).missed} & matched_uids(new)


@given(st.lists(st.integers(0, 8), min_size=1, max_size=9))
def test_the_best_run_is_the_best_of_all_runs(eighths):
    chances = np.array(eighths) / 8
    [first], [last] = best_runs(chances[:, None])
    runs = [(a, b) for a in range(len(chances)) for b in range(a, len(chances))]
    gains = {(a, b): (chances[a : b + 1] - 0.5).sum() for a, b in runs}
    assert gains[first, last] == max(gains.values())


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize(("task", "least"), [("update", 0.80), ("main", 0.77)])
def test_the_shipped_numbers_still_fit_the_features(task, least):
    """They were fitted on this data, so this guards against drift; the benchmark measures."""
    right = total = 0
    for _, pyramid, peers in duc2007.load(task):
        matcher = Matcher(pyramid, [peer for number, peer in peers.items() if number % 2 == 0])
        for peer in (peer for number, peer in peers.items() if number % 2):
            said = {uid for uid, p in matcher.predict(peer.text).presence.items() if p >= 0.5}
            right += len(said & matched_uids(peer))
            total += len(said) + len(matched_uids(peer))
    assert 2 * right / total >= least
