import re
from datetime import datetime

import pytest

from scoring.errors import InputError
from scoring.formats.files import Limits
from scoring.formats.news import Document, read_documents, read_folder, written_date
from tests.scoring.formats.packing import text_file

INDENTED = "<TEXT>\n   Ferry &amp; crew\nsank.\n   All lived.\n</TEXT>"
TAGGED = (
    "<TEXT><P>\nFerry &AMP; crew &QL;\nsank.</P><ANNOTATION>(CUT HERE)</ANNOTATION>"
    "<P>All lived.</P></TEXT>"
)
SOURCES = {
    "AP910304-1": f"<HEAD>Sunk</HEAD>{INDENTED}",
    "WSJ-1": "<HL>Sunk\n@  ----\n@  By Staff</HL><DD> = 910304 </DD>"
    "<LP>Ferry & crew sank.</LP><TEXT>All lived.</TEXT>",
    "SJMN-1": "<LEADPARA>Ferry & crew sank.;    All lived.</LEADPARA><HEADLINE>Sunk</HEADLINE>"
    "<TEXT> </TEXT><PUBDATE> 910304 </PUBDATE>",
    "FT-1": "<DATE>910304\n</DATE><HEADLINE>FT  04 MAR 91 / Sunk</HEADLINE>"
    "<TEXT>Ferry & crew\nsank.\nAll lived.</TEXT>",
    "LA-1": f"<DATE><P>March 4, 1991, Monday</P></DATE><HEADLINE><P>Sunk</P></HEADLINE>{TAGGED}",
    "FBIS-1": "<DATE1> 4 March 1991</DATE1><TI>Sunk</TI><TEXT>\nLanguage: <F P=105> Manx </F>\n"
    "  [Text] Ferry & crew sank.\n  All lived.</TEXT>",
    "NYT-1": f"<DATE_TIME> 1991-03-04 </DATE_TIME><HEADLINE>Sunk</HEADLINE>{TAGGED}",
}


def test_each_source_gives_the_same_document_also_from_one_file():
    source = "".join(f"<DOC>\n<DOCNO> {id} </DOCNO>{body}</DOC>\n" for id, body in SOURCES.items())
    source += f'<DOC id="X_19910304.1" type="story"><HEADLINE>Sunk</HEADLINE>{TAGGED}</DOC>'
    assert read_documents(text_file("all", source)) == [
        Document(id, "Sunk", datetime(1991, 3, 4), "Ferry & crew sank.\n\nAll lived.")
        for id in [*SOURCES, "X_19910304.1"]
    ]


def test_plain_text_is_a_document_named_after_its_file():
    assert read_documents(text_file("a/2024-05-06 ferry.txt", "1 < 2\r\n")) == [
        Document("2024-05-06 ferry", "", datetime(2024, 5, 6), "1 < 2")
    ]


def test_a_document_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit of 10 bytes"):
        read_documents(text_file("a", "x" * 11), Limits(document_bytes=10))


def test_a_date_is_read_only_if_it_is_clear():
    clear = ["2005-01-26", "26.01.2005", "26/01/2005", "1/26/2005", "January 26, 2005"]
    assert set(map(written_date, clear)) == {datetime(2005, 1, 26)}
    assert written_date("01/02/2005") is None


def test_every_official_document_has_a_date_and_clean_text(data):
    folders = ["duc2001/docs", "duc2007-update/docs", "tac2008/aquaint2-sample"]
    documents = [document for folder in folders for document in read_folder(data / folder)]
    assert len(documents) == 568
    assert all(document.date and len(document.text) > 200 for document in documents)
    assert not any(re.search(r"&\w+;|</?[A-Z]", d.headline + d.text) for d in documents)
