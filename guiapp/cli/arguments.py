"""The command line's grammar. It imports nothing heavy, so that help and usage errors come at once."""

import glob
from argparse import (
    ArgumentParser,
    Namespace,
    RawDescriptionHelpFormatter,
)
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from guiapp.analysis.limits import RUNS, SAMPLES, STEPS
from guiapp.cli.option_types import (
    counting_number,
    not_negative,
    paper_length,
    positive,
    tables_path,
    whole_number,
)
from guiapp.cli.render_options import add_render_options
from guiapp.cli.shared_options import (
    PARTITION_HELP,
    add_common_options,
    add_count,
    add_filters,
    add_force,
    add_layout,
    add_method,
    add_output,
    add_project_output,
)
from guiapp.detection.registry import LEIDEN
from guiapp.detection.sizes.constraint import SizeConstraint
from guiapp.drawing.paper import DEFAULT_DPI, DEFAULT_WIDTH
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.version import VERSION
lazy from guiapp.model.project_file import is_project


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
        add_filters(parser)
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
        parser.set_defaults(command=None, others=[])
    add_common_options(parser)
    arguments, unknown = parser.parse_known_args(words)
    if unknown and arguments.command is None and str(arguments.file) in COMMANDS:
        parser.error(f"the command '{arguments.file}' must come before any option")
    if unknown and arguments.command is None and arguments.file and not arguments.file.exists():
        parser.error(f"there is no command '{arguments.file}'; choose from {', '.join(COMMANDS)}")
    if arguments.command is None and unknown and all(Path(each).is_file() for each in unknown):
        arguments.others, unknown = list(map(Path, unknown)), []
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
    add_output(parser, "membership")
    add_method(parser, timed=True)
    sizes = parser.add_argument_group("number or size", "The two sizes may be given together.")
    sizes.add_argument("--communities", type=counting_number, metavar="K", help="exactly this many")
    sizes.add_argument("--min-size", type=counting_number, metavar="N", help="none under this many nodes")
    sizes.add_argument(
        "--max-size", type=counting_number, metavar="N", help="subdivide until none is over this"
    )


def _track(parser: ArgumentParser) -> None:
    slices = parser.add_argument_group("slices", "--time COLUMN gives a slice for each of its values.")
    slices.add_argument("--every", metavar="WIDTH", help="cut the time by this, such as 1h, 1d, 1w, 1y or 10")
    slices.add_argument("--layers", metavar="COLUMN", help="the column of slices that have no order")
    slices.add_argument(
        "--coupling",
        type=not_negative,
        metavar="W",
        help="ω, between a node's copies (the mean edge weight)",
    )
    formats = "a .csv or .tsv table; a .xlsx of all three; a project; a .png, .svg or .pdf; a .gif or .mp4"
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help=formats)
    parser.add_argument(
        "--table", choices=("membership", "events", "changes"), help="what a CSV file gets (membership)"
    )
    add_force(parser)
    add_layout(parser)
    add_method(parser, LEIDEN)
    parser.set_defaults(method=None)  # a project may have its communities already
    figure = parser.add_argument_group("figure or film")
    figure.add_argument(
        "--picture", choices=["diagram", "multiples"], help="alluvial, or a map of each slice (diagram)"
    )
    figure.add_argument("--width", type=paper_length, help=f"such as 183mm ({DEFAULT_WIDTH}; a film, 900px)")
    figure.add_argument("--height", type=paper_length, help="as --width (to fit)")
    figure.add_argument("--dpi", type=positive, help=f"dots per inch ({DEFAULT_DPI:g})")
    figure.add_argument("--theme", choices=["light", "dark"], help="(light)")
    figure.add_argument("--title", help="(the file's name)")
    figure.add_argument("--speed", type=positive, help="of a film: 2 is twice as fast (1)")


def _matching(pattern: str) -> list[Path]:
    """Windows's shells leave wildcards to the program."""
    found = [] if Path(pattern).exists() else sorted(glob.glob(pattern))  # noqa: PTH207 (it may be absolute)
    return list(map(Path, found or [pattern]))


def _score(parser: ArgumentParser) -> None:
    parser.add_argument("--partition", metavar="P", help=f"{PARTITION_HELP}; needed unless FILE is a project")


def _describe(parser: ArgumentParser) -> None:
    parser.add_argument("--partition", metavar="P", help=f"{PARTITION_HELP} (the file's own, or Louvain's)")
    formats = (
        "a .xlsx file gets every table; X.csv gets the nodes, with X-communities and X-attributes beside it"
    )
    parser.add_argument("-o", "--output", type=tables_path, metavar="OUT", help=formats)
    parser.add_argument("--table", choices=("nodes", "communities", "attributes"), help="write only this one")
    add_force(parser)
    parser.add_argument(
        "--top",
        type=whole_number,
        default=20,
        metavar="N",
        help="list the largest N communities; 0 for all (20)",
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
    parser.add_argument("first", metavar="P1", help=PARTITION_HELP)
    parser.add_argument("second", metavar="P2", help="another")


def _significance(parser: ArgumentParser) -> None:
    add_count(parser, "--samples", SAMPLES)
    add_project_output(parser)
    add_method(parser)


def _sweep(parser: ArgumentParser) -> None:
    parser.add_argument("--low", type=positive, metavar="G", help="the first resolution (0.1 for modularity)")
    parser.add_argument("--high", type=positive, metavar="G", help="the last (10 for modularity)")
    add_count(parser, "--steps", STEPS)
    add_project_output(parser)
    add_method(parser)


def _stability(parser: ArgumentParser) -> None:
    add_count(parser, "--runs", RUNS)
    add_output(parser, "nodes")
    add_method(parser)


def _opinions(parser: ArgumentParser) -> None:
    parser.add_argument("--partition", metavar="P", help=f"to measure them against: {PARTITION_HELP}")
    add_project_output(parser)
    add_method(parser, LEIDEN)


def _convert(parser: ArgumentParser) -> None:
    add_output(parser, "edges; with --partition, membership", required=True)
    parser.add_argument("--partition", metavar="P", help=PARTITION_HELP)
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
    "render": Subcommand("draw a figure, a web page or a film of the run", "commands", add_render_options),
    "convert": Subcommand("write a graph in another format", "commands", _convert, spans_slices=True),
}
