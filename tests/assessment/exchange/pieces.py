"""Small model-written files to import, and ways to compare campaigns."""

import csv
import io
import json

from assessment.campaigns import jobs
from assessment.campaigns.models import Campaign, Document, Summary
from assessment.exchange.exporting.catalogue import EXPORTS
from assessment.exchange.importing.actions import import_files
from assessment.exchange.importing.changes import Options
from assessment.kinds.pyramid.models import Pyramid
from assessment.results.refresh import refresh
from scoring.formats import ducview
from scoring.formats.files import File
from scoring.pyramid import structure as plain


def file(name, *lines):
    return File(name, "\n".join(lines).encode())


def bring(*sources, slug="news", **options):
    return import_files(slug, sources, Options(**options))


def named(slug="news"):
    return Campaign.objects.get(slug=slug)


def exported(word, slug="news"):
    campaign = named(slug)
    while EXPORTS[word].has_scores and refresh(campaign).running:
        jobs.run_to_end(campaign)
    return b"".join(EXPORTS[word].chunks(campaign))


def table(word, slug="news"):
    return list(csv.DictReader(io.StringIO(exported(word, slug).decode())))


def scores(slug="news"):
    """By set, peer and metric."""
    return {
        ("-".join(filter(None, [row["topic"], row["set"]])), row["peer"], row["metric"]): float(
            row["value"]
        )
        for row in table("scores", slug)
    }


def judgments(slug="news"):
    return [json.loads(line) for line in exported("judgments", slug).splitlines()]


def contents(slug="news"):
    """All that an import decides, free of ids and times."""
    campaign = named(slug)
    place = ("case__document_set__topic__code", "case__document_set__label", "case__words")
    summaries = Summary.objects.filter(peer__campaign=campaign)
    pyramids = Pyramid.objects.filter(case__campaign=campaign)
    documents = Document.objects.filter(campaign=campaign)
    timeless = ({**each, "finished_at": None} for each in judgments(slug))
    return {
        "protocol": campaign.protocol,
        "topics": set(campaign.topics.values_list("code", "title", "selector", "developer__name")),
        "cases": set(campaign.cases.values_list(*(name.removeprefix("case__") for name in place))),
        "documents": set(documents.values_list("code", "text", "sets__topic__code", "sets__label")),
        "peers": set(campaign.peers.values_list("code", "kind", "author__name")),
        "summaries": set(summaries.values_list(*place, "peer__code", "text", "is_model")),
        "pyramids": {
            (row.case.document_set.label, row.version, row.state, row.plain()) for row in pyramids
        },
        "judgments": sorted(json.dumps(each, sort_keys=True) for each in timeless),
        "scores": scores(slug),
    }


def _said(start, end, model=0):
    return plain.Contributor((plain.Part(start, end, model),))


MODELS = (plain.Model("A", "The ferry sank. All were saved."), plain.Model("B", "A ferry sank."))
SANK = plain.SCU(1, "The ferry sank", (_said(0, 14), _said(0, 12, 1)))
PYRAMID = plain.Pyramid(MODELS, (SANK, plain.SCU(2, "All were saved", (_said(16, 30),))))
HEADERS = ["D0901-A.M.100.A.A", "D0901-A.M.100.A.B"]


def pan(name, uid=1, text="It sank at noon."):
    annotation = plain.Annotation(text, (plain.Match(uid, (_said(0, 7),)),))
    return File(name, ducview.write_annotation(PYRAMID, annotation, HEADERS))


PYR = File("D0901-A.pyr", ducview.write_pyramid(plain.Pyramid(MODELS, (SANK,)), HEADERS))
PANS = [pan("101.D0901-A.M.100.A.7.pan"), pan("102.D0901-A.M.100.A.7.pan", uid=2)]
TEXTS = [
    file("ROUGE/peers/D0901-A.M.100.A.7", "It sank", "at noon."),
    file("ROUGE/peers/D0901-B.M.100.A.7", "The wreck was raised."),
]
CONTENT = file("content.table", "D0901-A A B 7 4", "D0901-A A B A 5", "D0901-B A B 7 -1")
TOPICS = file(
    "topics.xml",
    '<topic id="D0901A"><title>Ferry</title><narrative>What happened?</narrative>',
    '<docsetA id="D0901A-A"><doc id="X1"/></docsetA>',
    '<docsetB id="D0901A-B"><doc id="X2"/></docsetB>',
    "</topic>",
)
NEWS = file("news.sgml", "<DOC><DOCNO>X1</DOCNO><TEXT>A ferry sank today.</TEXT></DOC>")
OUTSIDE = file("outside.csv", "topic,set,peer,metric,value", "D0901,A,7,rouge-2,0.5")

OUTPUTS = file(
    "outputs.csv",
    "topic,peer,text",
    "ferry,bart,The ferry sank in fog on Monday.",
    "ferry,lead,A ferry went down.",
)
RATINGS = file(
    "ratings.csv",
    "topic,peer,assessor,question,value",
    "ferry,bart,r1,Fluency,4",
    "ferry,lead,r1,Fluency,2",
)
