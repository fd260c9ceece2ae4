"""The command line's grammar. It imports nothing heavy, so that help and usage errors come at once."""

import glob
import math
from argparse import (
    ArgumentParser,
    ArgumentTypeError,
    BooleanOptionalAction,
    Namespace,
    RawDescriptionHelpFormatter,
)
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from guiapp.analysis.limits import RUNS, SAMPLES, STEPS, Repeats
from guiapp.detection.registry import EXACT_TIME_LIMIT, LEIDEN, LOUVAIN, METHODS, Method, check_effort
from guiapp.detection.sizes.constraint import SizeConstraint
from guiapp.drawing.paper import DEFAULT_DPI, DEFAULT_WIDTH, Paper
from guiapp.formats.options import Negative
from guiapp.graph.provenance import Shape
from guiapp.layout.kinds import LayoutKind
from guiapp.quality.registry import OBJECTIVES
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.version import VERSION
lazy from guiapp.model.project_file import is_project

_PARTITION = "a partition file, a node attribute, or one of a project's partitions"
_SWITCHES = {
    "caption": "the score and the counts",
    "legend": "names and sizes",
    "labels": "all text on the map",
    "names": "communities' names on the map",
    "regions": "communities' shading",
    "weights": "the weights on a small graph's edges",
    "curved": "curved edges",
    "arrows": "arrowheads (when the score uses direction)",
}
_TABLES = ("membership", "nodes", "edges", "communities")


class Subcommand(NamedTuple):
    summary: str
    module: str
    """Under `guiapp.cli`, with a function of the command's name."""
    add_options: Callable[[ArgumentParser], object] = lambda parser: None
    spans_slices: bool = False
    """Whether it works on a sliced project as a whole. Otherwise it needs --slice."""


def parse(words: Sequence[str]) -> Namespace:
    """`command` is None when the window is to open."""
    if words and words[0] in COMMANDS:
        name, *words = words
        summary = COMMANDS[name].summary
        parser = ArgumentParser(f"coterie {name}", description=f"{summary[0].upper()}{summary[1:]}.")
        if name == "track":
            parser.add_argument(
                "files", nargs="+", metavar="FILE", help="one graph or project, or a file a slice"
            )
        else:
            parser.add_argument("file", type=Path, metavar="FILE", help="a graph or a project")
            parser.add_argument("--slice", metavar="S", help="of a project with slices, take this one alone")
        COMMANDS[name].add_options(parser)
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        parser.set_defaults(command=name)
        _add_filters(parser)
    else:
        listing = "\n".join(f"  {name:<14}{command.summary}" for name, command in COMMANDS.items())
        parser = ArgumentParser(
            "coterie",
            usage="coterie [FILE] [options]\n       coterie COMMAND FILE [options]",
            description=f"See and shape the communities in a network. With no command, open the window.\n\n"
            f"commands (each has its own --help):\n{listing}",
            formatter_class=RawDescriptionHelpFormatter,
        )
        parser.add_argument("file", type=Path, nargs="?", metavar="FILE", help="a graph or a project")
        parser.add_argument("--version", action="version", version=f"coterie {VERSION}")
        parser.set_defaults(command=None)
    _add_common_options(parser)
    arguments, unknown = parser.parse_known_args(words)
    if unknown and arguments.command is None and str(arguments.file) in COMMANDS:
        parser.error(f"the command '{arguments.file}' must come before any option")
    if unknown and arguments.command is None and arguments.file and not arguments.file.exists():
        parser.error(f"there is no command '{arguments.file}'; choose from {', '.join(COMMANDS)}")
    if unknown:
        parser.error(f"unrecognised arguments: {' '.join(unknown)}")
    if arguments.command == "score" and not arguments.partition and not is_project(arguments.file):
        parser.error("say which partition to score, with --partition")
    if arguments.command == "track":
        arguments.files = [path for each in arguments.files for path in _matching(each)]
    if arguments.command == "detect":
        sizes = {name: getattr(arguments, name) for name in ("communities", "min_size", "max_size")}
        try:
            arguments.constraint = SizeConstraint(**sizes)
        except CoterieError as error:
            parser.error(str(error))
    if arguments.command == "render" and arguments.partition and arguments.method:
        parser.error("--partition and --method each give the communities; leave one out")
    return arguments


def _detect(parser: ArgumentParser) -> None:
    _add_output(parser, "membership")
    _add_method(parser, timed=True)
    sizes = parser.add_argument_group("number or size", "The two sizes may be given together.")
    sizes.add_argument("--communities", type=_counting, metavar="K", help="exactly this many")
    sizes.add_argument("--min-size", type=_counting, metavar="N", help="none under this many nodes")
    sizes.add_argument("--max-size", type=_counting, metavar="N", help="subdivide until none is over this")


def _track(parser: ArgumentParser) -> None:
    slices = parser.add_argument_group("slices", "--time COLUMN gives a slice for each of its values.")
    slices.add_argument("--every", metavar="WIDTH", help="cut the time by this, such as 1h, 1d, 1w, 1y or 10")
    slices.add_argument("--layers", metavar="COLUMN", help="the column of slices that have no order")
    slices.add_argument(
        "--coupling",
        type=_not_negative,
        metavar="W",
        help="ω, between a node's copies (the mean edge weight)",
    )
    formats = "a .csv or .tsv table; a .xlsx of all three; a project; a .png, .svg or .pdf; a .gif or .mp4"
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help=formats)
    parser.add_argument(
        "--table", choices=("membership", "events", "changes"), help="what a CSV file gets (membership)"
    )
    _add_force(parser)
    _add_layout(parser)
    _add_method(parser, LEIDEN)
    figure = parser.add_argument_group("figure or film")
    figure.add_argument(
        "--picture", choices=["diagram", "multiples"], help="alluvial, or a map of each slice (diagram)"
    )
    figure.add_argument("--width", type=_width, help=f"such as 183mm ({DEFAULT_WIDTH}; a film, 900px)")
    figure.add_argument("--height", type=_width, help="as --width (to fit)")
    figure.add_argument("--dpi", type=_positive, help=f"dots per inch ({DEFAULT_DPI:g})")
    figure.add_argument("--theme", choices=["light", "dark"], help="(light)")
    figure.add_argument("--title", help="(the file's name)")
    figure.add_argument("--speed", type=_positive, help="of a film: 2 is twice as fast (1)")


def _matching(pattern: str) -> list[Path]:
    """Windows's shells leave wildcards to the program."""
    found = [] if Path(pattern).exists() else sorted(glob.glob(pattern))  # noqa: PTH207 (it may be absolute)
    return list(map(Path, found or [pattern]))


def _score(parser: ArgumentParser) -> None:
    parser.add_argument("--partition", metavar="P", help=f"{_PARTITION}; needed unless FILE is a project")


def _describe(parser: ArgumentParser) -> None:
    parser.add_argument("--partition", metavar="P", help=f"{_PARTITION} (the file's own, or Louvain's)")
    formats = (
        "a .xlsx file gets every table; X.csv gets the nodes, with X-communities and X-attributes beside it"
    )
    parser.add_argument("-o", "--output", type=_tables_path, metavar="OUT", help=formats)
    parser.add_argument("--table", choices=("nodes", "communities", "attributes"), help="write only this one")
    _add_force(parser)
    parser.add_argument(
        "--top", type=_whole, default=20, metavar="N", help="list the largest N communities; 0 for all (20)"
    )
    parser.add_argument(
        "--exact", action="store_true", help="never estimate betweenness, however long it takes"
    )
    for kind in ("category", "number"):
        parser.add_argument(
            f"--as-{kind}",
            action="append",
            default=[],
            metavar="NAME",
            help=f"take this attribute as a {kind}; may be repeated",
        )


def _compare(parser: ArgumentParser) -> None:
    parser.add_argument("first", metavar="P1", help=_PARTITION)
    parser.add_argument("second", metavar="P2", help="another")


def _significance(parser: ArgumentParser) -> None:
    _add_count(parser, "--samples", SAMPLES)
    _add_project_output(parser)
    _add_method(parser)


def _sweep(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--low", type=_positive, metavar="G", help="the first resolution (0.1 for modularity)"
    )
    parser.add_argument("--high", type=_positive, metavar="G", help="the last (10 for modularity)")
    _add_count(parser, "--steps", STEPS)
    _add_project_output(parser)
    _add_method(parser)


def _stability(parser: ArgumentParser) -> None:
    _add_count(parser, "--runs", RUNS)
    _add_output(parser, "nodes")
    _add_method(parser)


def _opinions(parser: ArgumentParser) -> None:
    parser.add_argument("--partition", metavar="P", help=f"to measure them against: {_PARTITION}")
    _add_project_output(parser)
    _add_method(parser, LEIDEN)


def _render(parser: ArgumentParser) -> None:
    formats = (
        "a .png, .svg or .pdf figure; an .html page; the run as .mp4 or .gif; or its frames, as frame-###.png"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help=formats)
    parser.add_argument("--partition", metavar="P", help=_PARTITION)
    _add_method(parser, None, timed=True)
    _add_layout(parser)
    parser.add_argument(
        "--width", type=_width, help=f"such as 89mm or 1600px ({DEFAULT_WIDTH}; a film, 900px)"
    )
    parser.add_argument("--dpi", type=_positive, default=DEFAULT_DPI, help="dots per inch (%(default)g)")
    parser.add_argument("--theme", choices=["light", "dark"], default="light")
    film = parser.add_argument_group("film")
    film.add_argument(
        "--step-by",
        choices=["highlight", "visit", "move", "pass", "level"],
        help="tell each, with time to read (an overview)",
    )
    film.add_argument("--speed", type=_positive, help="2 is twice as fast (1)")
    film.add_argument("--start", metavar="LEVEL[.PASS]", help="such as 2 or 1.3 (the run's start)")
    film.add_argument("--end", metavar="LEVEL[.PASS]", help="the last to show (the run's end)")
    figure = parser.add_argument_group("figure", "A project's own appearance holds where none is given.")
    figure.add_argument(
        "--picture", choices=["map", "matrix"], help="the matrix is sorted by community (map)"
    )
    figure.add_argument("--height", type=_width, help="as --width (to fit)")
    figure.add_argument("--title", help="(the file's name)")
    figure.add_argument("--transparent", action="store_true", default=None, help="leave out the background")
    for name, text in _SWITCHES.items():
        figure.add_argument(f"--{name}", action=BooleanOptionalAction, help=text)
    figure.add_argument("--label-count", type=_whole, metavar="N", help="how many nodes to label")
    figure.add_argument("--label-scale", type=_positive, metavar="F", help="from 0.5 to 4")
    for verb, when in (("show", "always"), ("hide", "never")):
        figure.add_argument(
            f"--{verb}-label",
            dest=f"{verb}_labels",
            action="append",
            metavar="NODE",
            help=f"{when} label this node; repeatable",
        )
    figure.add_argument(
        "--colour-by",
        "--color-by",
        metavar="WHAT",
        help="a node attribute, or a measure such as participation",
    )
    figure.add_argument("--shape-by", metavar="WHAT", help="a node attribute, community or uniform")
    figure.add_argument(
        "--size-by", metavar="WHAT", help="a node attribute, a measure such as pagerank, or uniform"
    )
    figure.add_argument("--node-scale", type=_positive, metavar="F", help="from 0.25 to 4")
    figure.add_argument("--edge-opacity", type=float, metavar="F", help="from 0 to 8 times the usual")
    figure.add_argument(
        "--palette",
        metavar="COLOURS",
        help="the communities': a list such as teal,#e69f00, or a name from the manual",
    )
    figure.add_argument("--node-palette", metavar="COLOURS", help="a list for --colour-by")
    figure.add_argument("--turn", type=float, metavar="DEGREES", help="turn the layout clockwise")
    figure.add_argument("--flip", choices=["horizontal", "vertical"], help="mirror it, after any turn")
    page = parser.add_argument_group("web page")
    page.add_argument(
        "--attributes",
        nargs="*",
        action="extend",
        metavar="NAME",
        help="all the node attributes that it may hold, with id for the ids (those that the picture shows)",
    )
    page.add_argument("--replay", action=BooleanOptionalAction, help="of a small graph's run (on)")


def _convert(parser: ArgumentParser) -> None:
    _add_output(parser, "edges; with --partition, membership", required=True)
    parser.add_argument("--partition", metavar="P", help=_PARTITION)
    parser.add_argument(
        "--project", metavar="SIDE", help="write a two-mode graph's projection onto this side"
    )
    parser.add_argument("--reload", type=Path, metavar="FILE", help="read a corrected file into the project")
    parser.add_argument(
        "--rename", type=Path, metavar="TABLE", help="rename and merge nodes: old name, new name"
    )


COMMANDS = {
    "info": Subcommand("say what was read", "commands", spans_slices=True),
    "detect": Subcommand("find communities", "commands", _detect, spans_slices=True),
    "score": Subcommand("give the score of a partition", "commands", _score, spans_slices=True),
    "track": Subcommand("follow communities through time, or across layers", "tracking", _track, True),
    "describe": Subcommand("say what each community holds", "description", _describe),
    "compare": Subcommand("measure how far two partitions agree", "checks", _compare),
    "significance": Subcommand(
        "test the score against random graphs with the same degrees", "checks", _significance
    ),
    "sweep": Subcommand("find communities across resolutions", "checks", _sweep),
    "stability": Subcommand("find what many seeds agree on", "checks", _stability),
    "opinions": Subcommand("find communities under every objective", "checks", _opinions),
    "render": Subcommand("draw a figure, a web page or a film of the run", "commands", _render),
    "convert": Subcommand("write a graph in another format", "commands", _convert, spans_slices=True),
}


def _add_output(parser: ArgumentParser, usual_table: str, *, required: bool = False) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, required=required, metavar="OUT", help="its extension picks the format"
    )
    parser.add_argument("--table", choices=_TABLES, help=f"what a CSV file gets ({usual_table})")
    _add_force(parser)
    _add_layout(parser)


def _add_project_output(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="PROJECT", help="keep the result in a project")
    _add_force(parser)


def _add_force(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace the output even if work is lost")


def _add_layout(parser: ArgumentParser) -> None:
    parser.add_argument("--layout", choices=[str(kind) for kind in LayoutKind], help="lay the graph out anew")


def _add_method(parser: ArgumentParser, default: Method | None = LOUVAIN, *, timed: bool = False) -> None:
    parser.add_argument(
        "--method",
        type=_method,
        default=default,
        metavar="|".join(METHODS),
        help=f"how to find communities ({(default or LOUVAIN).name})",
    )
    parser.add_argument("--effort", type=_effort, metavar="E", help="scales the work of best (1)")
    if timed:
        parser.add_argument(
            "--time-limit", type=_positive, metavar="SECONDS", help=f"for exact ({EXACT_TIME_LIMIT:g})"
        )


def _add_count(parser: ArgumentParser, option: str, repeats: Repeats) -> None:
    parser.add_argument(
        option,
        type=lambda text: _checked(_whole(text), repeats.check),
        default=repeats.usual,
        metavar="N",
        help=f"how many {repeats.what} ({repeats.usual})",
    )


def _add_filters(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("filters", "They apply in this order, and replace a project's own.")
    group.add_argument(
        "--where",
        type=_pair,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="keep nodes whose attribute has this value; repeat it for more values",
    )
    group.add_argument(
        "--edge-where",
        type=_pair,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="keep edges whose attribute has this value; repeat it for more values",
    )
    group.add_argument(
        "--edge-range",
        type=_named_range,
        metavar="NAME=LOW:HIGH",
        help="keep edges whose attribute lies in this range; either bound may be left out",
    )
    group.add_argument("--no-loops", action="store_true", help="drop self-loops")
    group.add_argument(
        "--min-weight", type=_not_negative, default=0.0, metavar="W", help="drop lighter edges"
    )
    group.add_argument(
        "--min-degree", type=_whole, default=0, metavar="N", help="drop nodes with fewer neighbours"
    )
    group.add_argument("--core", type=_whole, default=0, metavar="K", help="keep the k-core")
    group.add_argument("--largest-component", action="store_true", help="keep the largest component")


def _add_common_options(parser: ArgumentParser) -> None:
    scoring = parser.add_argument_group("scoring", "A project's own settings hold where none is given.")
    scoring.add_argument(
        "--objective", type=str.lower, choices=list(OBJECTIVES), help="what to optimise (modularity)"
    )
    scoring.add_argument(
        "--resolution",
        type=_not_negative,
        metavar="G",
        help="larger gives smaller communities (1; for cpm, the density)",
    )
    scoring.add_argument("--seed", type=_whole, metavar="N", help="for the method and the layout (0)")
    scoring.add_argument("--unweighted", action="store_true", help="count each linked pair as 1")
    scoring.add_argument("--directed", action="store_true", help="use the direction of the edges")
    reading = parser.add_argument_group("reading", "Columns go by name, or by number from 1.")
    reading.add_argument(
        "--weight", metavar="COLUMN", help='the column or edge attribute that holds the weights; "" for none'
    )
    reading.add_argument("--source", metavar="COLUMN", help="the column of one end")
    reading.add_argument("--target", metavar="COLUMN", help="the column of the other")
    reading.add_argument(
        "--more-targets",
        action="append",
        default=[],
        metavar="COLUMN",
        help="another column of targets; may be repeated",
    )
    reading.add_argument("--time", metavar="COLUMN", help="the column that says when an edge holds")
    reading.add_argument("--layer", metavar="COLUMN", help="the column that says of which kind an edge is")
    reading.add_argument("--split", metavar="TEXT", help="what separates the nodes that one cell lists")
    reading.add_argument(
        "--two-mode", action="store_const", const=True, help="sources and targets are two kinds of node"
    )
    reading.add_argument(
        "--one-mode",
        action="store_const",
        const=False,
        dest="two_mode",
        help="they are one kind, and are scored as such",
    )
    reading.add_argument("--keep-diagonal", action="store_true", help="keep a matrix's constant diagonal")
    reading.add_argument(
        "--nodes", type=Path, metavar="TABLE", help="a node table with labels and attributes"
    )
    reading.add_argument("--label-column", metavar="NAME", help="the node attribute that names the nodes")
    reading.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    reading.add_argument(
        "--separator", metavar="S", help="comma, semicolon, tab, space, pipe or one character"
    )
    reading.add_argument("--header", action=BooleanOptionalAction, help="whether a row names the columns")
    reading.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="a point or a comma")
    reading.add_argument("--encoding", metavar="NAME", help="of text that is not UTF-8, such as gbk")
    reading.add_argument("--shape", choices=get_args(Shape), help="what a table's rows hold")
    reading.add_argument(
        "--negative", choices=get_args(Negative), default="signed", help="for negative weights (signed)"
    )


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def _not_negative(text: str) -> float:
    if not 0 <= _number(text) < math.inf:
        raise ArgumentTypeError(f"'{text}' is not a number from 0 up")
    return _number(text)


def _positive(text: str) -> float:
    if not 0 < _number(text) < math.inf:
        raise ArgumentTypeError(f"'{text}' is not a number above 0")
    return _number(text)


def _whole(text: str) -> int:
    if not text.isdecimal() or len(text) > 100:
        raise ArgumentTypeError(f"'{text}' is not a whole number from 0 up")
    return int(text)


def _counting(text: str) -> int:
    if not text.isdecimal() or not _whole(text):
        raise ArgumentTypeError(f"'{text}' is not a whole number from 1 up")
    return int(text)


def _checked[Number: (int, float)](value: Number, check: Callable[[Number], None]) -> Number:
    try:
        check(value)
    except CoterieError as error:
        raise ArgumentTypeError(str(error)) from error
    return value


def _effort(text: str) -> float:
    return _checked(_positive(text), check_effort)


def _pair(text: str) -> tuple[str, str]:
    name, mark, value = text.partition("=")
    if not mark:
        raise ArgumentTypeError(f"'{text}' is not of the form NAME=VALUE")
    return name, value


def _named_range(text: str) -> tuple[str, float | None, float | None]:
    name, _, bounds = text.rpartition("=")
    numbers = [_number(each) if each else None for each in bounds.split(":")]
    given = [each for each in numbers if each is not None]
    if not (name and given and len(numbers) == 2 and all(map(math.isfinite, given))):
        raise ArgumentTypeError(f"'{text}' is not of the form NAME=LOW:HIGH")
    return name, numbers[0], numbers[1]


def _method(text: str) -> Method:
    if text.lower() not in METHODS:
        raise ArgumentTypeError(f"there is no method '{text}'; choose from {', '.join(METHODS)}")
    return METHODS[text.lower()]


def _tables_path(text: str) -> Path:
    if Path(text).suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        raise ArgumentTypeError(f"'{text}' must end in .csv, .tsv or .xlsx")
    return Path(text)


def _width(text: str) -> str:
    try:
        Paper.of(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from error
    return text
