"""Builds files and archives in memory."""

import io
import tarfile
import zipfile

import openpyxl

from scoring.formats.files import File


def text_file(name, text, encoding="utf-8"):
    return File(name, text.encode(encoding))


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


def zipped(members, name="upload.zip"):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for inner, content in members.items():
            archive.writestr(inner, content)
    return File(name, stream.getvalue())


def tarred(members, name="upload.tgz", mode="w:gz"):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=mode) as archive:
        for inner, content in members.items():
            entry = tarfile.TarInfo(inner)
            if content is None:
                entry.type, entry.linkname = tarfile.SYMTYPE, "elsewhere"
            entry.size = len(_bytes(content or b""))
            archive.addfile(entry, io.BytesIO(_bytes(content or b"")))
    return File(name, stream.getvalue())


def workbook(rows, formats=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell, number_format in (formats or {}).items():
        book.active[cell].number_format = number_format
    stream = io.BytesIO()
    book.save(stream)
    return File("table.xlsx", stream.getvalue())
