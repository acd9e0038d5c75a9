"""`mastaba summarize`: runs a built-in summarizer on a folder of documents."""

import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter

from scoring.baselines import SUMMARIZERS, learn_from, summarize
from scoring.baselines.preprocessing import preprocess
from scoring.baselines.router import set_features
from scoring.errors import InputError
from scoring.formats.news import Document, read_folder


def main(arguments: list[str]) -> None:
    options = _parser().parse_args(arguments)
    documents = _read(options.folder)
    earlier = [document for folder in options.earlier for document in _read(folder)]
    corpus = learn_from(_read(options.corpus)) if options.corpus else None
    summary = summarize(options.system, documents, options.words, earlier, options.language, corpus)

    undated = [document.id for document in documents if not document.date]
    if undated and len(documents) > 1:
        print(
            f"No date in {len(undated)} of {len(documents)} documents, such as {undated[0]}. They "
            "count as the oldest, in the order of their names. To date a plain text, put "
            "YYYY-MM-DD in its name.",
            file=sys.stderr,
        )
    if options.explain:
        print(set_features(preprocess(documents, options.language)).explanation(), file=sys.stderr)
    if summary:
        print(summary)
    else:
        print("The documents say nothing that the earlier ones did not.", file=sys.stderr)


def _read(folder: str) -> list[Document]:
    documents = read_folder(folder)
    if not any(document.text for document in documents):
        raise InputError("there is no document with any text", folder)
    return documents


def _parser() -> ArgumentParser:
    systems = [f"  {name:16}{system.description}" for name, system in SUMMARIZERS.items()]
    parser = ArgumentParser(
        prog="mastaba summarize",
        description="Prints a summary of a folder's documents, a sentence on each line.",
        epilog="\n".join(["systems:", *systems]),
        formatter_class=RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("folder", metavar="FOLDER", help="news SGML or plain text: a folder, archive or file")
    add(
        "--system",
        required=True,
        type=str.lower,
        choices=SUMMARIZERS,
        metavar="S",
        help="see below",
    )
    add("--words", type=int, default=100, metavar="N", help="the word limit (default: 100)")
    add(
        "--earlier",
        action="append",
        default=[],
        metavar="FOLDER",
        help="an earlier set, whose content the Columbia systems pass over; may be repeated",
    )
    add("--corpus", metavar="FOLDER", help="news from which DEMS learns lead words and verbs")
    add("--language", default="en", metavar="CODE", help="of the documents (default: en)")
    add("--explain", action="store_true", help="also print the router's features and choice")
    return parser
