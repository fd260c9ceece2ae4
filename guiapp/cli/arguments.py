"""The command line's grammar. It imports nothing heavy, so that help and usage errors come at once."""

import argparse
import math
from collections.abc import Sequence
from pathlib import Path

from guiapp.drawing.paper import DEFAULT_DPI, DEFAULT_WIDTH, Paper
from guiapp.layout.kinds import LayoutKind
from guiapp.runtime.version import VERSION

_COMMANDS = {
    "info": "say what was read",
    "detect": "find communities",
    "score": "give the Q of a partition",
    "render": "draw a figure",
    "convert": "write a graph in another format",
}
_PARTITION_HELP = "a partition file, or the name of a node attribute"
_TABLES = ("membership", "nodes", "edges", "communities")


def parse(words: Sequence[str]) -> argparse.Namespace:
    """`command` is None when the window is to open."""
    if words and words[0] in _COMMANDS:
        parser = argparse.ArgumentParser(
            f"coterie {words[0]}", description=_COMMANDS[words[0]].capitalize() + "."
        )
        parser.add_argument("file", type=Path, metavar="FILE", help="a graph or a project")
        _add_own_options(parser, words[0])
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        parser.set_defaults(command=words[0])
        words = words[1:]
    else:
        listing = "\n".join(f"  coterie {name + ' FILE':<14}  {text}" for name, text in _COMMANDS.items())
        parser = argparse.ArgumentParser(
            "coterie",
            usage="coterie [FILE] [options]\n       coterie COMMAND FILE [options]",
            description=f"See and shape the communities in a network. With no command, open the window.\n\n"
            f"commands (each has its own --help):\n{listing}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.add_argument("file", type=Path, nargs="?", metavar="FILE", help="a graph or a project")
        parser.add_argument("--version", action="version", version=f"coterie {VERSION}")
        parser.set_defaults(command=None)
    _add_common_options(parser)
    arguments, unknown = parser.parse_known_args(words)
    if unknown and arguments.command is None and arguments.file and not arguments.file.exists():
        parser.error(f"there is no command '{arguments.file}'; choose from {', '.join(_COMMANDS)}")
    if unknown:
        parser.error(f"unrecognised arguments: {' '.join(unknown)}")
    return arguments


def _add_own_options(parser: argparse.ArgumentParser, command: str) -> None:
    if command in ("detect", "render", "convert"):
        formats = ".png, .svg or .pdf" if command == "render" else "its extension picks the format"
        parser.add_argument(
            "-o", "--output", type=Path, required=command != "detect", metavar="OUT", help=formats
        )
    if command == "detect":
        parser.add_argument("--method", choices=["louvain"], default="louvain")
    if command in ("score", "render", "convert"):
        parser.add_argument("--partition", required=command == "score", metavar="P", help=_PARTITION_HELP)
    if command in ("detect", "convert"):
        default = "membership" if command == "detect" else "edges"
        parser.add_argument(
            "--table", choices=_TABLES, default=default, help=f"what a CSV file gets ({default})"
        )
    if command in ("detect", "render", "convert"):
        parser.add_argument(
            "--layout", choices=[str(kind) for kind in LayoutKind], help="lay the graph out anew"
        )
    if command == "render":
        parser.add_argument(
            "--width", type=_width, default=DEFAULT_WIDTH, help="such as 89mm or 1600px (%(default)s)"
        )
        parser.add_argument(
            "--dpi", type=_not_negative, default=DEFAULT_DPI, help="dots per inch (%(default)g)"
        )
        parser.add_argument("--theme", choices=["light", "dark"], default="light")


def _add_common_options(parser: argparse.ArgumentParser) -> None:
    scoring = parser.add_argument_group("modularity", "A project's own settings hold where none is given.")
    scoring.add_argument(
        "--resolution", type=_not_negative, metavar="G", help="larger gives smaller communities (1)"
    )
    scoring.add_argument("--seed", type=_seed, metavar="N", help="for Louvain and the layout (0)")
    scoring.add_argument("--unweighted", action="store_true", help="count each linked pair as 1")
    scoring.add_argument("--directed", action="store_true", help="use the direction of the edges")
    reading = parser.add_argument_group("reading", "Columns go by name, or by number from 1.")
    reading.add_argument(
        "--weight", metavar="COLUMN", help="the column or edge attribute that holds the weights"
    )
    reading.add_argument("--source", metavar="COLUMN")
    reading.add_argument("--target", metavar="COLUMN")
    reading.add_argument(
        "--nodes", type=Path, metavar="TABLE", help="a node table with labels and attributes"
    )
    reading.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    reading.add_argument(
        "--separator", metavar="S", help="comma, semicolon, tab, space, pipe or one character"
    )
    reading.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether a row names the columns"
    )
    reading.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="a point or a comma")
    reading.add_argument("--shape", choices=["edges", "matrix", "neighbours"], help="what a table holds")
    reading.add_argument(
        "--negative",
        choices=["refuse", "drop", "absolute", "ignore"],
        default="refuse",
        help="for negative weights",
    )


def _not_negative(text: str) -> float:
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number from 0 up")
    return number


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 0 up")
    return int(text)


def _width(text: str) -> str:
    try:
        Paper.of(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error
    return text
