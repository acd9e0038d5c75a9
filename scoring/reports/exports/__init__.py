"""Tables as files. Every format keeps the signature, and users' text stays text."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from scoring.reports.exports import figures, html, latex, spreadsheets, text
from scoring.reports.table import Table


class Format(NamedTuple):
    label: str
    suffix: str
    media_type: str
    write: Callable[[Iterable[Table]], bytes]
    fits: Callable[[Table], bool] = lambda table: True
    """Whether a table is worth offering in this format."""

    @property
    def binary(self) -> bool:
        return "charset" not in self.media_type


TEXT = "text/plain; charset=utf-8"
WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FORMATS = {
    "text": Format("Text", "txt", TEXT, text.readable),
    "csv": Format("CSV", "csv", "text/csv; charset=utf-8", spreadsheets.csv),
    "xlsx": Format("Excel", "xlsx", WORKBOOK, spreadsheets.xlsx),
    "latex": Format("LaTeX", "tex", "application/x-tex; charset=utf-8", latex.latex),
    "svg": Format("SVG", "svg", "image/svg+xml; charset=utf-8", figures.svg, figures.drawable),
    "pdf": Format("PDF", "pdf", "application/pdf", figures.pdf, figures.drawable),
    "notation": Format("l u L U", "txt", TEXT, text.notation, lambda table: bool(table.pairs)),
    "html": Format("HTML report", "html", "text/html; charset=utf-8", html.report),
}
