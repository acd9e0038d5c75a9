"""News documents: the SGML of TREC, AQUAINT and AQUAINT-2, and plain text."""

import html
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from scoring.errors import InputError
from scoring.formats.files import DEFAULT_LIMITS, File, Limits
from scoring.formats.markup import Block, blocks, first_content, one_line, without_tags
from scoring.formats.walk import walk

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATES = [
    re.compile(pattern)
    for pattern in (
        r"(?P<y>\d{4})-(?P<m>\d\d)-(?P<d>\d\d)(?: (?P<H>\d\d):(?P<M>\d\d)(?::(?P<S>\d\d))?)?",
        r"\b(?P<m>\d\d)[-/](?P<d>\d\d)[-/](?P<y>\d\d)\b(?: (?P<H>\d\d)(?P<M>\d\d))?",
        r"\b(?P<m>[A-Za-z]{3,9})\.? (?P<d>\d\d?), (?P<y>\d{4})",
        r"\b(?P<d>\d\d?) (?P<m>[A-Za-z]{3,9}) (?P<y>\d{4}|\d\d)",
        r"^=? ?(?P<y>\d\d)(?P<m>\d\d)(?P<d>\d\d)$",
    )
]
_DATES_IN_IDS = [
    re.compile(pattern)
    for pattern in (
        r"^LA(?P<m>\d\d)(?P<d>\d\d)(?P<y>\d\d)-",
        r"^(?:AP|WSJ)(?P<y>\d\d)(?P<m>\d\d)(?P<d>\d\d)-",
        r"(?<!\d)(?P<y>(?:19|20)\d\d)-?(?P<m>\d\d)-?(?P<d>\d\d)(?!\d)",
    )
]
_WRITTEN_DATES = (
    *("%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%B %d, %Y", "%b %d, %Y"),
)
_TYPESETTING = re.compile(r"&(?:Q[LCR]|[UL]R|HT|T[HLR]|Cx\w\w);")
_FBIS_PREAMBLE = re.compile(r"^(?:Language: .*|Article Type:.*|BFN *)$|\[Text\]", re.MULTILINE)
_PARAGRAPH_BREAK = re.compile(r"\n[ \t]*\n|\n(?=[ \t]{2}|\t)")


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    headline: str
    date: datetime | None
    """As the source gives it, without a time zone; midnight where it gives no time."""
    text: str
    """Paragraphs, with a blank line between them."""


def is_news(opening: str) -> bool:
    return bool(re.search(r"^[ \t]*<DOC(?:>|\s+id\s*=[^<>]*[^/]>)", opening, re.I | re.M))


def read_documents(file: File, limits: Limits = DEFAULT_LIMITS) -> list[Document]:
    """Each <DOC> of an SGML file. Any other text is one document, named after its file."""
    if not is_news(file.opening()):
        limits.check_document(len(file.data), file.name)
        name = re.sub(r"\.(?:txt|text|md)$", "", file.base_name, flags=re.IGNORECASE)
        return [Document(name, "", _find_date(name, _DATES_IN_IDS), file.text.strip())]
    found = list(blocks(file.text, "DOC"))
    for block in found:
        limits.check_document(len(block.content.encode()), file.name, block.line)
    return [_document(block, file, alone=len(found) == 1) for block in found]


def read_folder(path: str | Path, limits: Limits = DEFAULT_LIMITS) -> list[Document]:
    """The documents of a folder, archive or file, in the order of the files' names."""
    return [document for file in walk([path], limits) for document in read_documents(file, limits)]


def written_date(text: str, not_first: str = "") -> datetime | None:
    """A date as a person writes it. None if it is none, or could be two, like 01/02/2024.

    `not_first` is `%d` or `%m`, where other dates rule out that the day or the month comes first.
    """
    with suppress(ValueError):
        return datetime.fromisoformat(text).replace(tzinfo=None)
    readings = set()
    for form in (form for form in _WRITTEN_DATES if form[:2] != not_first):
        for time in ("", " %H:%M", " %H:%M:%S"):
            with suppress(ValueError):
                readings.add(datetime.strptime(text, form + time))
    return readings.pop() if len(readings) == 1 else None


def _document(block: Block, file: File, alone: bool) -> Document:
    source = block.content
    name = block.attributes.get("id") or _plain(first_content(source, "DOCNO"))
    if not name and not alone:
        raise InputError("a <DOC> has neither a <DOCNO> nor an id", file.name, block.line)
    name = name or file.base_name
    body = [part.content for part in blocks(source, "LP|LEADPARA|TEXT")]
    if not body:
        raise InputError(f"the document {name} has no <TEXT>", file.name, block.line)
    stated = first_content(source, "DATE_TIME", "FILEID", "PUBDATE", "DATE1", "DATE", "DD")
    return Document(
        id=name,
        headline=_headline(source),
        date=_find_date(_plain(stated), _DATES) or _find_date(name, _DATES_IN_IDS),
        text="\n\n".join(paragraph for part in body for paragraph in _paragraphs(part, name)),
    )


def _headline(source: str) -> str:
    headline = first_content(source, "HEADLINE", "HL", "HEAD", "TI")
    headline = _plain(re.sub(r"(?m)^@", "", headline))
    # The Financial Times puts its date in front, the Wall Street Journal its byline behind.
    return re.sub(r"^FT \d\d \w{3} \d\d / ", "", headline).partition(" ---")[0]


def _paragraphs(body: str, name: str) -> list[str]:
    body = re.sub(r"<ANNOTATION>[^<]*</ANNOTATION>", "\n\n", body)  # Notes to editors.
    if name.startswith("FBIS"):
        body = _FBIS_PREAMBLE.sub("", body)
    if re.search(r"<P>", body, re.IGNORECASE):
        pieces = re.split(r"</?[Pp]>", body)
    elif name.startswith("SJMN"):
        pieces = re.split(r";(?:\s{3,}|\s*$)", body)
    elif name.startswith("FT"):
        # These have no indent: a paragraph shows only by a line that ends with its sentence.
        pieces = re.split(r"(?<=[.?!])(?<!\b[A-Z]\.)\n(?=[A-Z'])|(?<=[.?!]')\n(?=[A-Z'])", body)
    else:
        pieces = _PARAGRAPH_BREAK.split(body)
    return [paragraph for piece in pieces if (paragraph := _plain(piece))]


def _plain(markup: str) -> str:
    text = _TYPESETTING.sub(" ", without_tags(markup))
    return one_line(re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text))


def _find_date(text: str, patterns: list[re.Pattern[str]]) -> datetime | None:
    for pattern in patterns:
        if found := pattern.search(text):
            with suppress(ValueError):
                return _date(found.groupdict("0"))
    return None


def _date(fields: dict[str, str]) -> datetime:
    year, month = int(fields["y"]), fields["m"]
    if year < 100:
        year += 1900 if year >= 70 else 2000
    number = int(month) if month.isdecimal() else _MONTHS.index(month[:3].lower()) + 1
    hour, minute, second = (int(fields.get(unit, "0")) for unit in "HMS")
    return datetime(year, number, int(fields["d"]), hour, minute, second)
