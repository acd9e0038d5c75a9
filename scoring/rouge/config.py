"""ROUGE-1.5.5's input: XML configurations, `-z` lists, and the summaries that they name."""

import os
import re
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import NamedTuple, cast

from lxml import etree

from scoring.errors import InputError
from scoring.formats.files import File
from scoring.rouge.evaluations import Evaluation
from scoring.rouge.words import Text, as_bytes

FORMATS = ("SPL", "SEE", "ISI", "SIMPLE")
_SENTENCE = {
    "SEE": re.compile(
        rb'^<a (?:size="\d+" )?name="\d+">\[\d+\]</a>[^\S\n]+<a href="#\d+" id=\d+>([^<\n]+)', re.M
    ),
    "ISI": re.compile(rb'^<S SNTNO="[0-9a-z,]+">([^<\n]+)</S>', re.M),
}


class Source(NamedTuple):
    """Where a summary lies, and in which of the `FORMATS`."""

    path: str
    format: str


class Folders:
    """Finds the folders that a configuration names, also when it was written on another machine.

    One that does not exist is looked for beside the configuration: a relative one as it is,
    an absolute one under the end of its path.
    """

    def __init__(self, configuration: str, tell: Callable[[str], None]) -> None:
        self._home, self._tell = Path(configuration).parent, tell
        self._found: dict[str, str] = {}
        self._stands_for: dict[Path, str] = {}

    def find(self, folder: str) -> str:
        if folder not in self._found:
            self._found[folder] = folder if os.path.isdir(folder or ".") else self._search(folder)
        return self._found[folder]

    def _search(self, folder: str) -> str:
        named = PureWindowsPath(folder)  # It reads both kinds of slash.
        for start in range(1, len(named.parts)) if named.anchor else [0]:
            candidate = self._home.joinpath(*named.parts[start:])
            if os.path.isdir(candidate):
                other = self._stands_for.setdefault(candidate, folder)
                if PureWindowsPath(other).parts != named.parts:
                    raise InputError(
                        f"Neither {other} nor {folder} exists, and {candidate} cannot stand for "
                        "both. Correct the folders in the configuration."
                    )
                self._tell(f"{folder} does not exist; reading {candidate} instead.")
                return str(candidate)
        raise InputError(f"The folder {folder} does not exist, here or in {self._home.resolve()}.")


def read_list(file: File, format: str, system: str, folders: Folders) -> list[Evaluation[Source]]:
    """Each line names a peer's file and then its models' files."""
    evaluations: list[Evaluation[Source]] = []
    for number, line in enumerate(file.lines(), 1):
        paths = [os.path.split(path) for path in line.split()]
        if not paths or line.lstrip().startswith("#"):
            continue
        if line.lstrip().startswith("<"):
            raise InputError("this is XML, not a list of files: leave out -z", file.name, number)
        if len(paths) < 2:
            raise InputError("expected a peer's file and its models' files", file.name, number)
        peer, *models = (Source(os.path.join(folders.find(at), name), format) for at, name in paths)
        evaluations.append(Evaluation(str(len(evaluations) + 1), {system: peer}, models))
    return evaluations


def read_xml(file: File, folders: Folders) -> list[Evaluation[Source]]:
    try:
        root = etree.fromstring(file.data.lstrip(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        cause = f"is not XML ({error.msg}). For a list of files, give their format with -z"
        raise InputError(cause, file.name) from error
    evaluations: dict[str, Evaluation[Source]] = {}
    for element in _children(root, "EVAL", file):
        evaluation = _evaluation(element, file, folders)
        if evaluations.setdefault(evaluation.id, evaluation) is not evaluation:
            raise _fault(f"the EVAL ID {evaluation.id} is used twice", element, file)
    return list(evaluations.values())


def _evaluation(element: etree._Element, file: File, folders: Folders) -> Evaluation[Source]:
    declaration = _children(element, "INPUT-FORMAT", file)[0]
    format = _attribute(declaration, "TYPE", file).upper()
    if format not in FORMATS:
        raise _fault(f"the format {format} is none of {', '.join(FORMATS)}", declaration, file)

    def sources(role: str) -> dict[str, Source]:
        folder = folders.find((_children(element, f"{role}-ROOT", file)[0].text or "").strip())
        found = {}
        for entry in _children(_children(element, f"{role}S", file)[0], role[0], file):
            if (name := _attribute(entry, "ID", file)) in found:
                raise _fault(f"the {role.lower()} ID {name} is used twice", entry, file)
            path = (entry.text or "").strip()
            found[name] = Source(f"{folder}/{path}" if folder else path, format)
        return found

    peers, models = sources("PEER"), sources("MODEL")
    return Evaluation(_attribute(element, "ID", file), peers, list(models.values()))


def _children(parent: etree._Element, tag: str, file: File) -> list[etree._Element]:
    if found := [child for child in parent if str(child.tag).upper() == tag]:
        return found
    raise _fault(f"<{parent.tag}> has no <{tag}>", parent, file)


def _attribute(element: etree._Element, name: str, file: File) -> str:
    if value := element.get(name) or element.get(name.lower()):
        return value
    raise _fault(f"<{element.tag}> has no {name}", element, file)


def _fault(cause: str, element: etree._Element, file: File) -> InputError:
    return InputError(cause, file.name, cast(int, element.sourceline))


def read_summary(file: File, format: str, ascii: bool) -> Text:
    """One sentence a line. Under `ascii` the bytes stay as they are, as in ROUGE-1.5.5."""
    raw = (ascii or file.data.isascii()) and b"\0" not in file.data
    text = file.data if raw else file.text
    return b"\n".join(_SENTENCE[format].findall(as_bytes(text))) if format in _SENTENCE else text
