"""A file as every reader takes it. Bytes become text here and nowhere else."""

import io
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from pathlib import Path
from typing import Self

from charset_normalizer import from_bytes

from scoring.errors import InputError

MB = 1024 * 1024
_GARBLED = 0.4
"""The share of implausible characters from which text is not believed to be Windows-1252."""
_SUFFIXES = re.compile(
    r"(?i)(?:\.(?:gz|bz2|xz|tar|tgz|zip|txt|md|csv|tsv|xlsx|jsonl?|pan|pyr)){1,3}$"
)


@dataclass(frozen=True)
class Limits:
    upload_bytes: int = 200 * MB
    """For one file or archive."""
    unpacked_bytes: int = 1024 * MB
    unpacked_files: int = 100_000
    summary_words: int = 10_000
    document_bytes: int = 5 * MB
    """For one document, summary file or DUCView file."""

    def check_document(self, size: int, file_name: str, line: int | None = None) -> None:
        if size > self.document_bytes:
            limit = size_label(self.document_bytes)
            cause = f"is over the limit of {limit} for a document, summary or DUCView file"
            raise InputError(cause, file_name, line)


DEFAULT_LIMITS = Limits()


def size_label(size: int) -> str:
    return f"{size / MB:,.4g} MB" if size >= MB else f"{size:,} bytes"


@dataclass(frozen=True)
class File:
    name: str
    """How messages name it: its path, with the archive's name in front if it lies in one."""
    data: bytes = field(repr=False)

    @classmethod
    def read(cls, path: str | Path, limits: Limits = DEFAULT_LIMITS, name: str = "") -> Self:
        name = name or str(path)
        try:
            with open(path, "rb") as stream:
                size = os.fstat(stream.fileno()).st_size  # A pipe has none.
                fits = size <= limits.upload_bytes
                data = stream.read(size or limits.upload_bytes + 1) if fits else b""
        except OSError as error:
            raise InputError(f"cannot be read ({error.strerror})", name) from error
        if not fits or len(data) > limits.upload_bytes:
            raise InputError(f"is over the limit of {size_label(limits.upload_bytes)}", name)
        return cls(name, data)

    @property
    def base_name(self) -> str:
        return self.name.replace("\\", "/").rpartition("/")[2]

    @cached_property
    def encoding(self) -> str | None:
        """None for a file that is no text in UTF-8, UTF-16 or Windows-1252."""
        readings = from_bytes(
            self.data,
            cp_isolation=["utf_8", "utf_16", "cp1252"],
            threshold=inf,
            preemptive_behaviour=False,
        )
        # Valid Unicode goes first: the library's own ranking turns a short "£5" into "Â£5".
        best = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)
        if best is None or (best.encoding == "cp1252" and best.chaos > _GARBLED):
            return None
        if best.encoding != "utf_16" and b"\0" in self.data[:200]:
            return None
        return "utf_8_sig" if best.encoding == "utf_8" else best.encoding

    @cached_property
    def text(self) -> str:
        """The whole text, with every kind of line end as a newline."""
        return self._open().read().replace("\0", " ")

    def lines(self) -> Iterator[str]:
        """The same text line by line, for files too large to hold twice."""
        return iter(self._open())

    def opening(self, characters: int = 4000) -> str:
        return self._open().read(characters)

    def _open(self) -> io.TextIOWrapper:
        if self.encoding is None:
            cause = "is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8"
            raise InputError(cause, self.name)
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding)


def stem(name: str) -> str:
    """Without the usual suffixes. An id such as `APW19990311.0241` stays whole."""
    return _SUFFIXES.sub("", name)
