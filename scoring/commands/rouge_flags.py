"""The flags of `mastaba rouge`: those of ROUGE-1.5.5, and a few long ones."""

import re
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable

from scoring.basic_elements.units import MODES
from scoring.formats.files import DEFAULT_LIMITS
from scoring.rouge.config import FORMATS

_USAGE = """%(prog)s [flags] CONFIG [SYSTEM]
       %(prog)s [flags] --predictions PATH... --references PATH..."""


def parse(arguments: list[str]) -> Namespace:
    parser = ArgumentParser(
        "mastaba rouge", _USAGE, "Prints what ROUGE-1.5.5 prints for the same flags."
    )
    for add_flags in (_input_flags, _metric_flags, _text_flags, _output_flags):
        add_flags(parser)
    flags = parser.parse_intermixed_args(_attach_negative_gap(arguments))
    if bool(flags.predictions) != bool(flags.references):
        parser.error("--predictions and --references go together")
    if bool(flags.config) == bool(flags.predictions):
        parser.error("give either a configuration, or --predictions and --references")
    return flags


def metric_names(flags: Namespace) -> list[str]:
    """The metrics other than Basic Elements, in the order in which they are printed."""
    chosen = flags.n is not None or flags.weight or flags.gap is not None or flags.elements
    longest = 2 if flags.predictions and not chosen else flags.n or 0
    names = [f"ROUGE-{n}" for n in range(1, longest + 1)]
    if not (flags.no_lcs or flags.elements):
        names.append("ROUGE-L")
    if flags.weight:
        names.append(f"ROUGE-W-{flags.weight}")
    if flags.gap is not None:
        families = ["SU"] if flags.unigrams else ["S", "SU"] if flags.both else ["S"]
        names += [f"ROUGE-{family}{'*' if flags.gap < 0 else flags.gap}" for family in families]
    return names


def _input_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("input").add_argument
    add("config", nargs="?", metavar="CONFIG", help="an XML configuration, or with -z a list")
    add("system", nargs="?", metavar="SYSTEM", help="the one system to score")
    add("-a", dest="all", action="store_true", help="score all systems (the default)")
    add("-z", dest="list_format", type=str.upper, choices=FORMATS, help="CONFIG lists such files")
    for flag, text in [
        ("--predictions", "for each system: a file with a summary a line, a table or a folder"),
        ("--references", "the same for each set of references"),
    ]:
        add(flag, nargs="+", action="extend", metavar="PATH", help=text)
    add("--sentence-separator", metavar="TEXT", help="what ends a sentence there, such as '<n>'")
    add(
        "--max-words",
        type=int,
        metavar="N",
        default=DEFAULT_LIMITS.summary_words,
        help="refuse longer summaries (default: %(default)s)",
    )
    add("-e", metavar="FOLDER", help="accepted and ignored: the word lists are built in")
    add("-M", action="store_true", help=SUPPRESS)  # The original takes it, to no effect.
    add("-H", action="help", help=SUPPRESS)


def _metric_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("metrics").add_argument
    add("-n", type=_whole_number(0, 99), help="ROUGE-1 to ROUGE-N")
    add("-x", dest="no_lcs", action="store_true", help="no ROUGE-L")
    add("-w", dest="weight", type=_number_as_typed, help="ROUGE-W with this weight, usually 1.2")
    add("-2", dest="gap", type=int, help="ROUGE-S with this longest gap; -1 for any gap")
    add("-u", dest="unigrams", action="store_true", help="ROUGE-SU instead of ROUGE-S")
    add("-U", dest="both", action="store_true", help="both ROUGE-S and ROUGE-SU")
    add("-3", dest="elements", type=str.upper, choices=MODES, help="Basic Elements")
    add("-f", dest="formula", type=str.upper, choices=["A", "B"], help="pool models, or the best")
    add("-p", dest="alpha", type=float, default=0.5, help="precision's weight in F (default: 0.5)")


def _text_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("text").add_argument
    add("-m", dest="stem", action="store_true", help="stem English words")
    add("--no-exceptions", action="store_true", help="stem without WordNet's irregular forms")
    add("-s", dest="remove_stop_words", action="store_true", help="remove English stop words")
    add("-l", dest="words", type=int, default=0, help="cut every summary to this many words")
    add("-b", dest="bytes", type=int, default=0, help="cut every summary to this many bytes")
    add("--ascii", action="store_true", help="drop letters beyond ASCII, as ROUGE-1.5.5 does")


def _output_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("-d", dest="details", action="store_true", help="also print each evaluation's scores")
    add("-c", dest="confidence", type=_percentage, default="95", help="in percent (default: 95)")
    add("-r", dest="resamples", type=_whole_number(1, 100_000), default=1000, help="default: 1000")
    add(
        "-t",
        dest="counting_unit",
        type=int,
        choices=range(3),
        default=0,
        help="average the scores (0), score the summed counts (1), or print those sums (2)",
    )
    add("-v", dest="verbose", action="store_true", help="print the signature to standard error")
    add("--format", choices=["text", "csv"], help="csv: one row for each summary and metric")


def _attach_negative_gap(arguments: list[str]) -> list[str]:
    """argparse takes the second word of `-2 -1` for a flag, but understands `-2-1`."""
    attached: list[str] = []
    for argument in arguments:
        if attached and re.fullmatch(r"-\w*2", attached[-1]) and re.fullmatch(r"-\d+", argument):
            argument = attached.pop() + argument
        attached.append(argument)
    return attached


def _whole_number(least: int, greatest: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= greatest):
            raise ArgumentTypeError(f"{text} is not a whole number from {least} to {greatest}")
        return int(text)

    return read


def _number_as_typed(text: str) -> str:
    if not re.fullmatch(r"\d+\.?\d*|\.\d+", text):
        raise ArgumentTypeError(f"{text} is not a positive number")
    return text


def _percentage(text: str) -> str:
    if float(_number_as_typed(text)) > 100:
        raise ArgumentTypeError(f"{text} is over 100 percent")
    return text
