"""What an assessor might do on a screen: a change that would let it be finished."""

from tests.cast import FACTS, contributor
from tests.machine.ledger import by_number


def some_text(dice, most=3):
    return " ".join(dice.sample(list(FACTS.values()), dice.randint(1, most)))


def fact_scus(models, first_uid):
    """One SCU for each fact that the models tell."""
    scus = {}
    for fact in FACTS.values():
        if said := [contributor(t, fact, at) for at, t in enumerate(models) if fact in t]:
            scus[first_uid + len(scus)] = _scu(fact, said)
    return scus


def _scu(label, contributors, split_from=None):
    return {"label": label, "contributors": contributors, "merged": [], "split_from": split_from}


def _opening(model=0):
    return {"parts": [{"start": 0, "end": 3, "model": model}], "comment": ""}


def topic(dice, entries, context, pool):
    change = {"title": some_text(dice, 1), "narrative": "Follow the closure."}
    for label in context["sets"]:
        if pool and (not entries.get(f"set:{label}") or dice.random() < 0.3):
            change[f"set:{label}"] = [dice.choice(pool)]
    return change


def write(dice, entries, context, pool):
    return {"text": some_text(dice, min(context["limit"] // 6, 3))}


def pyramid(dice, entries, context, pool):
    scus = by_number(entries, "scu")
    new = max([context["next_uid"], *(uid + 1 for uid in scus)])
    if not scus:
        made = fact_scus(context["models"], new) or {new: _scu("Its opening", [_opening()])}
        return {f"scu:{uid}": scu for uid, scu in made.items()}
    (uid, scu), *others = dice.sample(sorted(scus.items()), len(scus))
    move = dice.choice(["relabel", "add", "add", "split", *["merge", "delete"] * bool(others)])
    if move == "relabel":
        return {f"scu:{uid}": scu | {"label": some_text(dice)}}
    if move == "delete":
        return {f"scu:{uid}": None}
    if move == "merge":
        into, kept = others[0]
        said = {one["parts"][0]["model"]: one for one in scu["contributors"] + kept["contributors"]}
        both = {"contributors": [*said.values()], "merged": [*kept["merged"], uid, *scu["merged"]]}
        origin = kept["split_from"] if kept["split_from"] == scu["split_from"] else None
        return {f"scu:{uid}": None, f"scu:{into}": kept | both | {"split_from": origin}}
    return {f"scu:{new}": _scu("More", scu["contributors"][:1], uid if move == "split" else None)}


def review(dice, entries, context, pool):
    return {"approved": dice.random() < 0.8, "comment": "Look at the first SCU."}


def match(dice, entries, context, pool):
    uids = [scu["uid"] for scu in context["pyramid"]["scus"] if dice.random() < 0.5]
    marks = {f"match:{uid}": {"contributors": [_opening()]} for uid in uids}
    return dict.fromkeys(entries) | (marks or {"nothing": True})


def segment(dice, entries, context, pool):
    return {"units": dice.choice([context["sentences"], [[0, len(context["text"])]]])}


def grade(dice, entries, context, pool):
    change = _on_scales(dice, context["quality"] + context["excess"])
    for number, _ in enumerate(context["model_units"], 1):
        given = dice.randint(0, 4)
        marked = [dice.randint(1, len(context["peer_units"]))] if given else []
        change[f"unit:{number}"] = {"grade": given, "peer_units": marked}
    return change


def rate(dice, entries, context, pool):
    return _on_scales(dice, context["questions"])


def _on_scales(dice, questions):
    return {f"answer:{q['metric']}": dice.randint(q["low"], q["high"]) for q in questions}


ANSWERS = {f.__name__: f for f in (topic, write, pyramid, review, match, segment, grade, rate)}
