"""The options that several commands take."""

from argparse import (
    ArgumentParser,
    BooleanOptionalAction,
)
from pathlib import Path
from typing import get_args

from guiapp.analysis.limits import Repeats
from guiapp.cli.option_types import (
    checked,
    effort,
    method,
    name_and_value,
    named_range,
    not_negative,
    positive,
    whole_number,
)
from guiapp.detection.registry import EXACT_TIME_LIMIT, LOUVAIN, METHODS, Method
from guiapp.formats.options import Negative
from guiapp.graph.provenance import Shape
from guiapp.layout.kinds import LayoutKind
from guiapp.quality.registry import OBJECTIVES

PARTITION_HELP = "a partition file, a node attribute, or one of a project's partitions"


_TABLES = ("membership", "nodes", "edges", "communities")


def add_output(parser: ArgumentParser, usual_table: str, *, required: bool = False) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, required=required, metavar="OUT", help="its extension picks the format"
    )
    parser.add_argument("--table", choices=_TABLES, help=f"what a CSV file gets ({usual_table})")
    add_force(parser)
    add_layout(parser)


def add_project_output(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="PROJECT", help="keep the result in a project")
    add_force(parser)


def add_force(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace the output even if work is lost")


def add_layout(parser: ArgumentParser) -> None:
    parser.add_argument("--layout", choices=[str(kind) for kind in LayoutKind], help="lay the graph out anew")


def add_method(parser: ArgumentParser, default: Method | None = LOUVAIN, *, timed: bool = False) -> None:
    parser.add_argument(
        "--method",
        type=method,
        default=default,
        metavar="|".join(METHODS),
        help=f"how to find communities ({(default or LOUVAIN).name})",
    )
    parser.add_argument("--effort", type=effort, metavar="E", help="scales the work of best (1)")
    if timed:
        parser.add_argument(
            "--time-limit", type=positive, metavar="SECONDS", help=f"for exact ({EXACT_TIME_LIMIT:g})"
        )


def add_count(parser: ArgumentParser, option: str, repeats: Repeats) -> None:
    parser.add_argument(
        option,
        type=lambda text: checked(whole_number(text), repeats.check),
        default=repeats.usual,
        metavar="N",
        help=f"how many {repeats.what} ({repeats.usual})",
    )


def add_filters(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("filters", "They apply in this order, and replace a project's own.")
    group.add_argument(
        "--where",
        type=name_and_value,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="keep nodes whose attribute has this value; repeat it for more values",
    )
    group.add_argument(
        "--edge-where",
        type=name_and_value,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="keep edges whose attribute has this value; repeat it for more values",
    )
    group.add_argument(
        "--edge-range",
        type=named_range,
        metavar="NAME=LOW:HIGH",
        help="keep edges whose attribute lies in this range; either bound may be left out",
    )
    group.add_argument("--no-loops", action="store_true", help="drop self-loops")
    group.add_argument("--min-weight", type=not_negative, default=0.0, metavar="W", help="drop lighter edges")
    group.add_argument(
        "--min-degree", type=whole_number, default=0, metavar="N", help="drop nodes with fewer neighbours"
    )
    group.add_argument("--core", type=whole_number, default=0, metavar="K", help="keep the k-core")
    group.add_argument("--largest-component", action="store_true", help="keep the largest component")


def add_common_options(parser: ArgumentParser) -> None:
    scoring = parser.add_argument_group("scoring", "A project's own settings hold where none is given.")
    scoring.add_argument(
        "--objective", type=str.lower, choices=list(OBJECTIVES), help="what to optimise (modularity)"
    )
    scoring.add_argument(
        "--resolution",
        type=not_negative,
        metavar="G",
        help="larger gives smaller communities (1; for cpm, the density)",
    )
    scoring.add_argument("--seed", type=whole_number, metavar="N", help="for the method and the layout (0)")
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
    reading.add_argument("--all-nodes", action="store_true", help="also add its nodes that have no edge")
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
