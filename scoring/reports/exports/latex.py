"""Tables to paste into a paper. They need no package."""

from collections.abc import Iterable, Iterator

from scoring.reports.table import Table
from scoring.reports.wording import printable

_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "#$%&_{}"},
        # After the end of a row these would be read as options of \\.
        **{sign: f"{{{sign}}}" for sign in "[*"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r'\texttt{"}',
        "–": "--",
    }
)


def escape(text: str) -> str:
    return printable(text).replace("--", "-\0-").translate(_ESCAPES).replace("\0", "{}")


def latex(tables: Iterable[Table]) -> bytes:
    return "\n".join("\n".join(_lines(table)) + "\n" for table in tables).encode()


def _lines(table: Table) -> Iterator[str]:
    yield f"% {printable(table.signature)}"
    yield r"\begin{table*}"
    yield r"\centering\small" + r"\ttfamily\setlength{\tabcolsep}{1pt}" * bool(table.pairs)
    if table.rows:
        alignments = "".join("r" if column.numeric else "l" for column in table.columns)
        yield rf"\begin{{tabular}}{{{alignments}}}"
        yield r"\hline"
        if table.headings:
            spans = (rf"\multicolumn{{{n}}}{{c}}{{{escape(name)}}}" for name, n in table.headings)
            yield _row(spans)
        yield _row(escape(column.label) for column in table.columns)
        yield r"\hline"
        yield from (_row(map(escape, row)) for row in table.shown())
        yield r"\hline"
        yield r"\end{tabular}"
    yield rf"\caption{{{escape(table.title)}. {escape(table.caption)}}}"
    yield r"\end{table*}"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"
