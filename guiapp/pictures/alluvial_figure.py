"""The alluvial diagram as a figure."""

import numpy as np
from PySide6.QtGui import QFontMetricsF, QPainter

from guiapp.analysis.alluvial import OTHERS, Alluvial
from guiapp.analysis.flows import Flows
from guiapp.drawing.alluvial_picture import AlluvialPicture, remarks_on
from guiapp.drawing.export import Sheet
from guiapp.drawing.figure import FigureOptions
from guiapp.drawing.labels import paint_text
from guiapp.drawing.painter import Medium
from guiapp.drawing.palette import is_light
from guiapp.drawing.paper import Paper
from guiapp.drawing.slice_axis import SliceAxis
from guiapp.drawing.theme import DARK, LIGHT, Theme, font
from guiapp.graph.slices import Slices
from guiapp.model.state import Snapshot
from guiapp.pictures.slice_page import SlicePage
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job

_MOST_NAMED_SLICES, _WIDEST_BLOCK, _LOWEST = 30, 20, 40


def alluvial_sheet(
    snapshot: Snapshot, slices: Slices, paper: Paper, theme: Theme, options: FigureOptions
) -> Job[Sheet]:
    styles, noun = snapshot.styles, slices.slicing.noun
    diagram = yield from Alluvial.of(Flows(slices, snapshot.partition.membership), styles.greys)
    tallest = int(np.diff(slices.starts).max())
    notes = [
        f"height is the number of nodes, {tallest:,} in the largest {noun}",
        f"a {'ribbon' if slices.is_ordered else 'band'} holds nodes that are in both {noun}s",
        *remarks_on(diagram),
    ]
    page = SlicePage(snapshot, paper, theme, options, notes, shown=diagram.blocks.communities)
    names_all = len(slices) <= _MOST_NAMED_SLICES or not slices.is_ordered
    axis = SliceAxis(slices.labels, page.body(1000), 11, names_all=names_all)
    body = page.body(axis.height + max(0.42 * page.heading.width, 240))
    room = body.adjusted(axis.indent, axis.height + 1, -axis.indent, 0)
    if room.height() < _LOWEST:
        raise CoterieError("This height leaves no room for the diagram. Raise it, or leave out the legend.")
    picture = AlluvialPicture(diagram, styles, theme, room, _WIDEST_BLOCK)

    def paint(painter: QPainter, medium: Medium) -> Job[None]:
        yield from picture.paint(painter, medium)
        medium.begin(painter, "labels")
        axis.paint(painter, picture.middles, theme)
        _paint_numbers(painter, picture)

    return page.sheet(body, paint)


def _paint_numbers(painter: QPainter, picture: AlluvialPicture) -> None:
    """They lead to the legend's names, also in a grey print."""
    face, communities = font(11, bold=True), picture.diagram.blocks.communities
    for block in np.flatnonzero((picture.heights >= 10) & (communities != OTHERS)).tolist():
        community, box = int(communities[block]), picture.box(block)
        number = picture.styles.hierarchy.path(community)
        if (
            not picture.styles.is_grey(community)
            and QFontMetricsF(face).horizontalAdvance(number) < box.width()
        ):
            ink = DARK.canvas if is_light(int(picture.colours[block])) else LIGHT.canvas
            paint_text(painter, number, box, face, ink)
