"""Figures and LaTeX, checked as their reader gets them."""

import re
import subprocess
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from lxml import etree

from scoring.reports import FORMATS, Dataset, run, run_all
from scoring.reports.exports import figures
from scoring.reports.table import PEER, Column, Table
from tests import needs
from tests.scoring.reports.campaigns import duc, rows_of, tac

POLISH = "Łódź-β"
NAMES = [POLISH, "Wąż & Þór", "a_very_long_name/" * 6, "W" * 40, "中文系统", "--x--", "[1] 5% #$"]


def named(names):
    scores = {name: [place, place + 1.5, place + 1] for place, name in enumerate(names)}
    return Dataset(rows_of(scores) + rows_of(scores, "a second, rather long metric"))


def text_of(pdf):
    command = [needs.program("pdftotext"), "-layout", "-", "-"]
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()


def compiled(tmp_path, tables, options="10pt"):
    """The text of the pages. Nothing may stick out of them."""
    (tmp_path / "tables.tex").write_bytes(FORMATS["latex"].write(tables))
    paper = (
        rf"\documentclass[{options}]{{article}}\begin{{document}}\input{{tables}}\end{{document}}"
    )
    (tmp_path / "paper.tex").write_text(paper)
    command = [needs.program("pdflatex"), "-interaction=batchmode", "-no-shell-escape", "paper"]
    subprocess.run(command, cwd=tmp_path, capture_output=True)
    log = (tmp_path / "paper.log").read_text(errors="replace")
    assert re.findall(r"^(?:!|Overfull|.*Float too large|Missing character).*", log, re.M) == []
    return text_of((tmp_path / "paper.pdf").read_bytes())


@pytest.mark.parametrize("rows", [tac(systems=62, topics=6), duc()], ids=["66 peers", "coverage"])
def test_every_table_of_a_report_compiles_and_fits_with_all_its_numbers(tmp_path, rows):
    tables = list(run_all(Dataset(rows)))
    printed = Counter(re.findall(r"\d\.\d{4}", compiled(tmp_path, tables)))
    cells = " ".join(cell for table in tables for row in table.shown() for cell in row)
    assert len(tables) > 18
    assert not Counter(re.findall(r"\d\.\d{4}", cells)) - printed


@pytest.mark.parametrize("options", ["10pt", "12pt", "11pt,twocolumn"])
def test_tables_with_odd_names_compile_and_fit(tmp_path, options):
    data = named(NAMES)
    text = compiled(tmp_path, [*run_all(data), *run("pair-tests", data)], options)
    assert "-β" in text and "[U+4E2D]" in text and "--x--" in text


def test_no_letter_stops_pdflatex(tmp_path):
    letters = [*range(0x20, 0x250), *range(0x370, 0x460), *range(0x2010, 0x2030), 0x1F600]
    rows = [("".join(map(chr, letters[at : at + 8])), at) for at in range(0, len(letters), 8)]
    table = Table("Letters ą ж", "All.", [PEER, Column("n", "n", "count")], rows)
    assert "Letters" in compiled(tmp_path, [table])


@pytest.mark.parametrize("analysis", ["means", "pairs", "scatter"])
def test_a_pdf_figure_has_the_text_of_the_svg(analysis):
    [table] = run(analysis, named([POLISH, "office", "fluff"]), {"metric": "quality"})
    svg = etree.fromstring(FORMATS["svg"].write([table]))
    words = "".join(node.text for node in svg.iter("{*}text")).split()
    pdf = FORMATS["pdf"].write([table])
    assert Counter("".join(text_of(pdf).split())) == Counter("".join(words))
    assert POLISH in text_of(pdf)


@pytest.fixture(scope="module")
def many():
    return Dataset(tac(systems=28, topics=6))


def axes_of(table):
    with figures._styled():
        figure = figures._figure(table)
        figure.draw_without_rendering()
        return figure.axes[0]


@pytest.mark.parametrize("analysis", ["means", "scatter"])
def test_the_legend_covers_neither_the_plot_nor_any_words(many, analysis):
    axes = axes_of(run(analysis, many)[0])
    legend = axes.get_legend().get_window_extent()
    others = [axes, axes.xaxis.label, *axes.texts]
    assert not any(legend.overlaps(other.get_window_extent()) for other in others)


def test_a_large_heat_map_draws_the_letters_that_its_key_explains(many):
    [table, *_] = run("pairs", many, {"metric": "pyramid-jk"})
    verdicts = np.array([row[1:] for row in table.rows])
    lower, upper = axes_of(table).lines
    for line, verdict in ((lower, "L"), (upper, "U")):
        xs, ys = line.get_data()
        assert len(xs) == (verdicts == verdict).sum() > 0 and set(verdicts[ys, xs]) == {verdict}
    assert len(lower.get_marker().vertices) < len(upper.get_marker().vertices)


def test_names_in_a_scatter_plot_do_not_overprint():
    scores = {f"system number {n}": [1 + n // 10, 1 + n // 10 + n / 1000] for n in range(20)}
    [table] = run("scatter", Dataset(rows_of(scores) + rows_of(scores, "b")), {"metric": "b"})
    names = [text for text in axes_of(table).texts if text.get_text() in scores]
    assert len(names) == 20
    boxes = [name.get_window_extent() for name in names]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
