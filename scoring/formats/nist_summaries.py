"""NIST's summary files: <SUM> elements (DUC 2001 and 2002), and one summary to a file."""

import html
import re
from typing import NamedTuple

from scoring.errors import InputError
from scoring.formats.evaluation import Target
from scoring.formats.files import File
from scoring.formats.markup import blocks, without_tags
from scoring.formats.names import peer_id, set_name


class Sum(NamedTuple):
    target: Target
    peer: str
    selector: str
    """The assessor who chose the documents."""
    type: str
    """MULTI for an abstract of the set, PERDOC for one of a document, MULTI-E for an extract."""
    text: str
    line: int


def is_sum_file(opening: str) -> bool:
    return bool(re.match(r"\s*(?:<\?xml[^>]*>\s*)?(?:<\w+>\s*)?<SUM\s", opening, re.IGNORECASE))


def read_sums(file: File) -> list[Sum]:
    sums = []
    for block in blocks(file.text, "SUM"):
        stated = block.attributes
        size, peer = stated.get("size", ""), stated.get("summarizer")
        if not (
            stated.get("docset") and peer and re.fullmatch("[1-9][0-9]{0,5}", size.lstrip("0"))
        ):
            cause = "a <SUM> needs a DOCSET, a SUMMARIZER and a number as its SIZE"
            raise InputError(cause, file.name, block.line)
        name = set_name(stated["docset"])
        sums.append(
            Sum(
                target=Target(*name, int(size.lstrip("0"))),
                peer=peer_id(peer, name.topic),
                selector=stated.get("selector", "").upper(),
                type=stated.get("type", "MULTI").upper(),
                text=without_tags(block.content).strip(),
                line=block.line,
            )
        )
    return sums


def is_basic_elements(text: str) -> bool:
    """BE files carry the names of the summaries that they were made from."""
    lines = [line for line in text.split("\n") if line.strip()]
    triples = sum(line.count("|") >= 2 and " | " not in line for line in lines)
    return triples * 2 > len(lines)


def summary_text(file: File) -> str:
    """The text of a plain file, or the units of a page made for SEE."""
    if re.match(r"\s*<html", file.text, re.IGNORECASE):
        units = [link.content for link in blocks(file.text, "a") if "href" in link.attributes]
        return "\n".join(html.unescape(unit).strip() for unit in units)
    return file.text.strip()
