"""The options of `render`."""

from argparse import (
    ArgumentParser,
    BooleanOptionalAction,
)
from pathlib import Path

from guiapp.cli.option_types import paper_length, positive, whole_number
from guiapp.cli.shared_options import PARTITION_HELP, add_layout, add_method
from guiapp.drawing.paper import DEFAULT_DPI, DEFAULT_WIDTH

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


def add_render_options(parser: ArgumentParser) -> None:
    formats = (
        "a .png, .svg or .pdf figure; an .html page; the run as .mp4 or .gif; or its frames, as frame-###.png"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help=formats)
    parser.add_argument("--partition", metavar="P", help=PARTITION_HELP)
    add_method(parser, None, timed=True)
    add_layout(parser)
    parser.add_argument(
        "--width", type=paper_length, help=f"such as 89mm or 1600px ({DEFAULT_WIDTH}; a film, 900px)"
    )
    parser.add_argument("--dpi", type=positive, default=DEFAULT_DPI, help="dots per inch (%(default)g)")
    parser.add_argument("--theme", choices=["light", "dark"], default="light")
    film = parser.add_argument_group("film")
    film.add_argument(
        "--step-by",
        choices=["highlight", "visit", "move", "pass", "level"],
        help="tell each, with time to read (an overview)",
    )
    film.add_argument("--speed", type=positive, help="2 is twice as fast (1)")
    film.add_argument("--start", metavar="LEVEL[.PASS]", help="such as 2 or 1.3 (the run's start)")
    film.add_argument("--end", metavar="LEVEL[.PASS]", help="the last to show (the run's end)")
    figure = parser.add_argument_group("figure", "A project's own appearance holds where none is given.")
    figure.add_argument(
        "--picture", choices=["map", "matrix"], help="the matrix is sorted by community (map)"
    )
    figure.add_argument("--height", type=paper_length, help="as --width (to fit)")
    figure.add_argument("--title", help="(the file's name)")
    figure.add_argument("--transparent", action="store_true", default=None, help="leave out the background")
    for name, text in _SWITCHES.items():
        figure.add_argument(f"--{name}", action=BooleanOptionalAction, help=text)
    figure.add_argument("--label-count", type=whole_number, metavar="N", help="how many nodes to label")
    figure.add_argument("--label-scale", type=positive, metavar="F", help="from 0.5 to 4")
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
    figure.add_argument("--node-scale", type=positive, metavar="F", help="from 0.25 to 4")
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
