"""The choices on an upload's page: how they are shown, and the options that they come to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import astuple, dataclass, field, replace
from typing import Any, Self

import msgspec
from django.http import QueryDict

from assessment.exchange.importing.base import all_roles
from assessment.exchange.importing.changes import Options
from assessment.exchange.importing.questions import metric_of, stated_scales
from scoring.formats.campaign_tables import question_name
from scoring.formats.mapping.choices import YES_AND_NO
from scoring.formats.mapping.columns import ASKED
from scoring.formats.mapping.roles import IGNORE, split
from scoring.formats.mapping.seen import SeenColumn, SeenMeasure, SeenTable
from scoring.formats.report import Report

MOST_TABLES, MOST_COLUMNS, MOST_FILES = 20, 300, 60


@dataclass
class Understood:
    """What an upload keeps of its report. Tables with the same columns and roles are one."""

    tables: list[SeenTable] = field(default_factory=list)
    alike: list[list[str]] = field(default_factory=list)
    """For each of the tables, the names of all that it stands for."""
    measures: list[SeenMeasure] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    """All of a few; of many, those with problems."""

    @classmethod
    def of(cls, report: Report, troubled: list[str]) -> Self:
        groups = defaultdict(list)
        for table in report.tables:
            groups[table.roles].append(table)
        found, room = cls(measures=report.measures), MOST_COLUMNS
        for tables in sorted(groups.values(), key=lambda it: it[0].name not in troubled):
            words = dict.fromkeys(word for table in tables for word in table.words)
            if room > 0 and len(found.tables) < MOST_TABLES:
                found.tables.append(
                    replace(tables[0], columns=tables[0].columns[:room], words=[*words])
                )
                found.alike.append([table.name for table in tables])
                room -= len(tables[0].columns)
        few = report.files if len(report.files) <= MOST_FILES else []
        found.files = [*dict.fromkeys([*few, *(it.partition(", sheet ")[0] for it in troubled)])]
        del found.files[MOST_FILES:]
        return found

    @classmethod
    def stored(cls, data: Mapping[str, Any]) -> Self:
        return msgspec.convert(data, cls)

    @property
    def words(self) -> list[str]:
        return [*dict.fromkeys(word for table in self.tables for word in table.words)]


def shown(understood: Understood, options: Options) -> dict[str, Any]:
    """For the template."""
    values = _values(options)
    return {
        "roles": list(all_roles().values()),
        "tables": [
            {
                "name": table.name,
                "more": len(names) - 1,
                "columns": [(it, *_base_and_name(it)) for it in table.columns],
            }
            for table, names in zip(understood.tables, understood.alike, strict=True)
        ],
        "measures": understood.measures,
        "words": [(word, values.get(word, "")) for word in understood.words],
        "files": [(name, name in options.skip) for name in _listed(understood, options)],
        "options": options,
    }


def chosen(understood: Understood, options: Options, form: QueryDict) -> Options:
    """The options as the form has them now."""
    if "peer" not in form:
        return options
    roles = {
        id(column): _role_in(form, f"{t}-{c}", column)
        for t, table in enumerate(understood.tables)
        for c, column in enumerate(table.columns)
    }
    columns = [column for table in understood.tables for column in table.columns]
    recast = {_metric(split(it.role)[1]) for it in columns if roles[id(it)] != it.role}
    listed, ticked = _listed(understood, options), form.getlist("skip")
    skip = [name for place, name in enumerate(listed) if str(place) in ticked]
    skip += filter(None, [form.get("pattern", "").strip()])
    measures = [
        (n, it) for n, it in enumerate(understood.measures) if _metric(it.name) not in recast
    ]
    is_same = all(roles[id(it)] == it.role for it in columns) and set(skip) == set(options.skip)
    return replace(
        options,
        map=options.map if is_same and columns else _maps(understood, roles, skip),
        skip=options.skip if set(skip) == set(options.skip) else skip,
        value=_chosen_values(understood, options, form),
        scale=_scales(measures, options, form) if understood.measures else options.scale,
        lower=_lower(measures, form) if understood.measures else options.lower,
        peer=form.get("peer", "").strip()[:200],
        models="models" in form,
        number_assessors="number_assessors" in form,
        encoding=form.get("encoding", "").strip()[:40],
    )


def differ(one: Options, other: Options) -> bool:
    def plain(options: Options) -> list[object]:
        return [it if isinstance(it, str | bool) else set(it) for it in astuple(options)]

    return plain(one) != plain(other)


def _base_and_name(column: SeenColumn) -> tuple[str, str]:
    base, name = split(column.role)
    return base, name or column.name.rpartition(".")[2][:60]


def _metric(name: str) -> str:
    return metric_of(question_name(name))


def _listed(understood: Understood, options: Options) -> list[str]:
    return sorted({*understood.files, *options.skip})


def _role_in(form: QueryDict, key: str, column: SeenColumn) -> str:
    base = form.get(f"role-{key}", "")
    if base not in all_roles():
        return column.role
    name = form.get(f"name-{key}", "").replace("=", " ").strip()[:200] or _base_and_name(column)[1]
    return base + name * base.endswith(":")


def _maps(understood: Understood, roles: dict[int, str], skip: list[str]) -> list[str]:
    """Stating one role ends the guessing of its like, so those are stated with it."""
    known = all_roles()

    def sort_of(column: SeenColumn) -> str:
        role = known.get(split(roles[id(column)])[0])
        return "" if not role or role.name == IGNORE else role.says or role.name

    maps = []
    for table, names in zip(understood.tables, understood.alike, strict=True):
        own = [it for it in table.columns if it.is_stated or roles[id(it)] != it.role]
        sorts = {*map(sort_of, own)} - {""}
        stated = [it for it in table.columns if it in own or sort_of(it) in sorts]
        kept = [name for name in names if name.partition(", sheet ")[0] not in skip]
        others = {
            it.name for other in understood.tables if other is not table for it in other.columns
        }
        for role, column in _joined(table, stated, roles) if kept else ():
            is_shared = any(part in others for part in (column, *column.split("+")))
            maps += (
                [f"{role}={column}@{name}" for name in kept] if is_shared else [f"{role}={column}"]
            )
    return maps


def _joined(
    table: SeenTable, stated: list[SeenColumn], roles: dict[int, str]
) -> Iterator[tuple[str, str]]:
    """Columns that are given one role, such as topic, are joined."""
    names = defaultdict(list)
    order = {name: place for place, name in enumerate(table.joined)}
    for column in sorted(stated, key=lambda it: order.get(it.name, len(order))):
        names[roles[id(column)]].append(column.name)
    for role, columns in names.items():
        if role in (IGNORE, "reference") or role.startswith(("rating:", "rank:")):
            yield from ((role, column) for column in columns)
        elif role != ASKED:
            yield role, "+".join(columns)


def _values(options: Options) -> dict[str, str]:
    given = (each.rpartition("=") for each in options.value)
    return YES_AND_NO | {word.strip().casefold(): value.strip() for word, _, value in given}


def _chosen_values(understood: Understood, options: Options, form: QueryDict) -> list[str]:
    before = _values(options)
    typed = {word: form.get(f"word-{n}", "").strip() for n, word in enumerate(understood.words)}
    if all(value == before.get(word, "") for word, value in typed.items()):
        return list(options.value)
    return [f"{w}={v}" for w, v in (before | typed).items() if v and v != YES_AND_NO.get(w)]


def _scales(
    measures: list[tuple[int, SeenMeasure]], options: Options, form: QueryDict
) -> list[str]:
    stated, scales = stated_scales(options.scale), []
    for number, measure in measures:
        if measure.scale:
            usual = [*map(str, measure.scale)]
            ends = [
                form.get(f"{end}-{number}", "").strip() or it
                for end, it in zip(("low", "high"), usual, strict=True)
            ]
            if ends != usual or measure.name in stated:
                scales.append(f"{measure.name}={'..'.join(ends)}")
    return scales


def _lower(measures: list[tuple[int, SeenMeasure]], form: QueryDict) -> list[str]:
    return [it.name for n, it in measures if str(n) in form.getlist("lower") and not it.is_settled]
