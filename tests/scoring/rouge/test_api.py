import random
import re
import tracemalloc
from collections import defaultdict
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.errors import InputError
from scoring.rouge import (
    Options,
    arrays,
    counting,
    lcs,
    one_pair,
    score,
    score_batch,
    score_set,
    score_sets,
    signature,
)
from scoring.rouge.options import metric_named

ALL = ["rouge-1", "rouge-2", "rouge-l", "rouge-w-1.2", "rouge-s4", "rouge-su*"]
WORDS = ["a", "b", "the", "ran", "Runs", "running", "é", "中文", "abcdefghijklmnop", "\n", "."]
texts = st.lists(st.sampled_from([*WORDS, "abcdefghijklmnopq"]), max_size=30).map(" ".join)


def random_text(rng, length, vocabulary=6):
    return " ".join(f"w{rng.randrange(vocabulary)}" for _ in range(length))


@pytest.mark.parametrize(
    ("peer", "model", "metric", "expected"),
    [
        ("a b c d e f c", "a c b", "rouge-1", (1, 0.42857, 0.6)),
        ("a b c d e f c", "a c b", "rouge-l", (0.66667, 0.28571, 0.4)),
        ("a b c d e f c", "a c b", "rouge-s4", (0.66667, 0.1, 0.17391)),
        ("a b c d e f c", "a c b", "rouge-su4", (0.8, 0.15385, 0.25807)),
        ("a b c d", "a b c d", "rouge-w-1.2", (0.75786, 1, 0.86225)),
        ("a b.\nc d e.", "c d e.\na b.", "rouge-l", (1, 1, 1)),
        ("word", "word", "rouge-su4", (0, 0, 0)),
    ],
)
def test_check_values_hold(peer, model, metric, expected):
    assert score(peer, model, [metric]) == score(peer, [model], [metric]) == {metric: expected}


def test_stemming_knows_irregular_forms_unless_told_not_to():
    pair = "the children went home", "the child goes home"
    assert score(*pair, options=Options(stem=True))["rouge-1"].f == 1
    assert score(*pair, options=Options(stem=True, exceptions=False))["rouge-1"].f == 0.5


@pytest.mark.parametrize("pair", [("", "a b"), (".", "a b"), ("a b", "."), ("", "")])
@pytest.mark.parametrize("best_model", [False, True])
def test_a_text_without_tokens_scores_zero(pair, best_model):
    assert set(score(*pair, ALL, Options(best_model=best_model)).values()) == {(0, 0, 0)}


def test_long_texts_with_nothing_in_common_score_zero():
    assert set(score("a b " * 600, "c d " * 600, ALL).values()) == {(0, 0, 0)}


@pytest.mark.parametrize("models", [["c b a", "a b c"], ["a b c", "c b a"]])
def test_the_best_model_is_chosen_for_each_metric(models):
    assert score("a b c", models, options=Options(best_model=True))["rouge-2"] == (1, 1, 1)


@pytest.mark.parametrize("text", ["यह एक वाक्य है", "Это одно предложение", "这是一个句子"])
def test_identical_texts_in_other_scripts_score_one_except_under_ascii(text):
    assert score(text, [text])["rouge-1"].f == 1
    assert score(text, [text], options=Options(ascii=True))["rouge-1"].f == 0


@given(
    st.lists(st.tuples(texts | st.text(), texts), max_size=5),
    st.builds(Options, stem=st.booleans(), remove_stop_words=st.booleans(), ascii=st.booleans()),
)
def test_a_batch_gives_what_its_pairs_give_one_by_one(pairs, options):
    metrics = ["rouge-1", "rouge-2", "rouge-3", "rouge-l"]
    batch = score_batch([p for p, _ in pairs], [m for _, m in pairs], metrics, options)
    assert batch == [score(*pair, metrics, options) for pair in pairs]


@given(st.lists(st.lists(texts, min_size=1, max_size=3), min_size=1, max_size=3), st.data())
def test_predictions_that_share_references_keep_their_places(choices, data):
    pairs = data.draw(st.lists(st.tuples(texts, st.sampled_from(choices)), max_size=6))
    batch = score_batch([p for p, _ in pairs], [m for _, m in pairs])
    assert batch == [score(*pair) for pair in pairs]


def test_tokens_that_match_nothing_still_decide_which_subsequence_is_taken():
    rng = random.Random(3)

    def text(own):
        return " ".join(rng.choices(["a", "b", "c", own, own, "\n"], [3, 3, 3, 3, 3, 1], k=40))

    pairs = [(text("peer"), text("model")) for _ in range(200)]
    assert score_batch(*zip(*pairs, strict=True)) == [score(*pair) for pair in pairs]


@pytest.mark.parametrize("length", [61, 62, 63, 124, 125, 187, 373, 744, 745])
def test_rouge_l_is_the_same_for_sentences_of_every_width(length):
    rng = random.Random(length)
    vocabularies = [1, 3, 40, 400] * 10
    peers = [random_text(rng, length, words) for words in vocabularies]
    models = ["\n".join(random_text(rng, n, words) for n in (5, 30, 9)) for words in vocabularies]
    metrics = [metric_named("rouge-l")]
    expected = [
        one_pair.score(*pair, metrics, Options()) for pair in zip(peers, models, strict=True)
    ]
    assert [[row["rouge-l"]] for row in score_batch(peers, models)] == expected


def test_long_ngrams_over_a_large_vocabulary_do_not_overflow():
    tokens = [f"w{number}" for number in range(255)]
    model, peer = " ".join(tokens[:200]), " ".join(tokens[200:] + tokens[1:19])
    assert score(peer, [model], ["rouge-19"])["rouge-19"].recall == 0


def test_the_size_of_a_batch_changes_no_score(monkeypatch):
    rng = random.Random(1)
    models, peers = (
        {f"{kind}{n}": "\n".join(random_text(rng, 10) for _ in range(4)) for n in range(4)}
        for kind in "mp"
    )
    whole = score_set(models, peers, ALL)
    monkeypatch.setattr(counting, "_BATCH_CHARACTERS", 800)
    monkeypatch.setattr(arrays, "AT_ONCE", 50)
    monkeypatch.setattr(lcs, "_FEW_SENTENCES", 0)
    assert score_set(models, peers, ALL) == whole


@pytest.mark.parametrize(
    ("text", "metric"),
    [
        (random_text(random.Random(2), 5000, vocabulary=900), "rouge-s*"),
        ("again " * 5000, "rouge-s*"),
        ("and again\n" * 1500, "rouge-l"),
    ],
    ids=["varied", "one word", "one line"],
)
def test_memory_stays_flat_where_the_work_is_quadratic(text, metric):
    tracemalloc.start()
    result = score(text, text, [metric])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result[metric].f == 1
    assert peak < 200e6


def test_jackknifed_scores_are_the_means_of_nists_lines(data):
    folder = data / "duc2007-update" / "updateEval" / "ROUGE"
    line = re.compile(r"(\S+) (ROUGE-(?:1|2|SU4)) Eval (\S+)-\w\.\S+ R:(\S+) P:(\S+) F:(\S+)")
    official = defaultdict(list)
    for peer, metric, name, *values in line.findall((folder / "rougejk.m.out").read_text()):
        official[name, peer, metric.lower()].append(list(map(float, values)))

    def summaries(kind, name):
        return {f.suffix[1:]: f.read_text("latin-1") for f in (folder / kind).glob(f"{name}.*")}

    ours = {
        (name, peer, metric): overlap
        for name in {key[0] for key in official}
        for peer, row in score_set(summaries("models", name), summaries("peers", name)).items()
        for metric, overlap in row.items()
    }
    assert len(ours) == len(official) == 840 * 3
    for key, lines in official.items():
        assert ours[key] == pytest.approx(list(map(fmean, zip(*lines, strict=True))), abs=1e-12)


def test_an_author_is_scored_without_their_own_model_and_others_on_every_subset():
    scores = score_set({"A": "a b", "B": "a c d e"}, {"other human": "a b"})
    recalls = {name: row["rouge-1"].recall for name, row in scores.items()}
    assert recalls == {"other human": 0.625, "A": 0.25, "B": 0.5}


def test_a_lone_model_scores_the_peers_but_not_its_author():
    scores = score_set({"A": "a b"}, {"A": "a b", "1": "a", "2": ""})
    assert {name: row["rouge-1"].recall for name, row in scores.items()} == {"1": 0.5, "2": 0}
    assert score_set({"A": "a b"}, {}, ALL) == {}


def test_only_english_is_stemmed_and_the_signature_says_so():
    assert "stem:porter+wordnet" in signature(Options.for_language("en-GB"))
    assert "stem:no" in signature(Options.for_language("de"))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: score("a", "a", ["rouge-x"]), "no metric 'rouge-x'"),
        (lambda: score("a", "a", "rouge-1"), "as a list"),
        (lambda: score("a", []), "Prediction 1 needs a text"),
        (lambda: score(None, "a"), "Prediction 1 is not a text"),
        (lambda: score_batch("a", "a"), "lists of texts"),
        (lambda: score_batch(["a"], []), "1 predictions, but references for 0"),
        (lambda: score_set({}, {"1": "a"}), "no model summary"),
    ],
)
def test_a_wrong_call_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_sets_score_the_same_together_as_alone():
    texts = ["prices rose fast", "prices fell", "wages rose", "wages and prices rose", ""]
    sets = [
        ({f"M{n}": texts[n] for n in range(models)}, {f"P{n}": texts[-n] for n in range(peers)})
        for models, peers in [(3, 2), (1, 0), (1, 3), (2, 0), (4, 1)]
    ]
    assert score_sets(sets) == [score_set(*one) for one in sets]
    assert score_sets([]) == []
