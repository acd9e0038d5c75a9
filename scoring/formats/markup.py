"""XML, read safely, and the loose SGML of NIST's older files, which no XML parser accepts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from scoring.errors import InputError

Element = etree._Element

_ATTRIBUTE = re.compile(r"""\b([\w-]{1,40})\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")


def parse_xml(text: str, file_name: str) -> Element:
    """The root element. Nothing is fetched, and entities are refused rather than expanded."""
    if "<!ENTITY" in text:
        raise InputError("declares XML entities, which are not accepted", file_name)
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True
    )
    try:
        return etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg)
        raise InputError(f"is not well-formed XML ({cause})", file_name, error.lineno) from error


class Block(NamedTuple):
    """One SGML element."""

    tag: str
    raw_attributes: str
    content: str
    line: int
    closed: bool

    @property
    def attributes(self) -> dict[str, str]:
        pairs = _ATTRIBUTE.findall(self.raw_attributes)
        return {name.lower(): "".join(values).strip() for name, *values in pairs}


def blocks(text: str, tags: str) -> Iterator[Block]:
    """The elements whose names fit the pattern `tags`. One left open ends where the next begins."""
    opened: re.Match[str] | None = None
    line, counted = 1, 0
    for tag in re.finditer(rf"<(/?)({tags})((?:\s[^<>]*)?)>", text, re.IGNORECASE):
        if opened:
            content = text[opened.end() : tag.start()]
            yield Block(opened[2].lower(), opened[3], content, line, bool(tag[1]))
        line, counted = line + text.count("\n", counted, tag.start()), tag.start()
        opened = None if tag[1] else tag
    if opened:
        yield Block(opened[2].lower(), opened[3], text[opened.end() :], line, False)


def first_content(text: str, *tags: str) -> str:
    """The content of the first of these elements that is there and not empty."""
    found = (block.content for tag in tags for block in blocks(text, tag))
    return next((content for content in found if content.strip()), "")


def without_tags(text: str) -> str:
    return re.sub(r"</?[A-Za-z][A-Za-z0-9_-]*(?:\s[^<>]*)?>", "", text)


def one_line(text: str) -> str:
    return " ".join(text.split())
