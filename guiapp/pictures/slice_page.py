"""What the figures and the film of all slices share: a heading, one legend, and the room between them."""

from collections.abc import Callable, Iterable

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from guiapp.drawing.export import Sheet
from guiapp.drawing.figure import FigureOptions
from guiapp.drawing.heading import Heading
from guiapp.drawing.key import Key
from guiapp.drawing.key_entries import KeyEntry
from guiapp.drawing.painter import Medium
from guiapp.drawing.palette import TAIL_GREY
from guiapp.drawing.paper import Paper
from guiapp.drawing.scene import Scene
from guiapp.drawing.theme import Theme
from guiapp.model.state import Snapshot
from guiapp.pictures.figures import caption_notes
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted, one_line
from guiapp.runtime.work import Job

_ASIDE = 0.25
_GAP, _GUTTER, _MOST_NAMED, _LOWEST_BODY = 8, 14, 48, 60


class SlicePage:
    def __init__(
        self,
        snapshot: Snapshot,
        paper: Paper,
        theme: Theme,
        options: FigureOptions,
        notes: Iterable[str],
        *,
        shown: Int64s | None = None,
        sample: Scene | None = None,
        legend_aside: bool = False,
    ) -> None:
        """`shown` are the communities that can be told apart in a diagram. A map's key is a `sample`'s."""
        state, partition = snapshot.state, snapshot.partition
        self._styles, self._paper, self._theme, self._options = snapshot.styles, paper, theme, options
        notes = [*caption_notes(state), *notes]
        self.heading = Heading(
            state.graph, partition, state.objective, notes, paper, options.title, with_caption=options.caption
        )
        self._aside = _ASIDE * self.heading.width * (legend_aside and options.legend and paper.logical >= 600)
        self._legend_width = self._aside or self.heading.width
        self._key = Key(sample, self._legend_width) if sample is not None and options.legend else None
        self.entries: list[tuple[KeyEntry, QPointF]] = []
        self._legend_height = 0.0
        present = partition.communities
        is_grey = np.isin(present, np.flatnonzero(self._styles.greys))
        named = present[~is_grey] if shown is None else np.intersect1d(present[~is_grey], shown)
        named = named[np.lexsort((-partition.sizes[named], ~np.isin(named, list(self._styles.names))))]
        limit = (
            np.inf if paper.aspect is None else paper.logical * paper.aspect * (0.6 if self._aside else 0.2)
        )
        for count in range(min(len(named), _MOST_NAMED), -1, -1) if options.legend else ():
            entries = [
                self._entry(each, with_number=sample is None) for each in np.sort(named[:count]).tolist()
            ]
            greys = int(is_grey.sum()) if shown is None else len(present) - len(named)
            if more := len(present) - greys - count:
                entries.append(KeyEntry(f"{more:,} more in colour"))
            if greys:
                entries.append(
                    KeyEntry(counted(greys, "smaller community", "smaller communities"), colour=TAIL_GREY)
                )
            self._arrange(entries)
            if self._legend_height <= limit:
                break

    def body(self, natural_height: float) -> QRectF:
        heading, paper = self.heading, self._paper
        top, height = heading.bottom + _GAP, natural_height
        if paper.aspect is not None:
            height = paper.logical * paper.aspect - top - self._below
        if height < _LOWEST_BODY:
            raise CoterieError(
                "This height leaves no room for the slices. Raise it, or leave out the legend."
            )
        return QRectF(heading.margin, top, heading.width - (self._aside and self._aside + _GUTTER), height)

    def sheet(self, body: QRectF, paint_body: Callable[[QPainter, Medium], Job[None]]) -> Sheet:
        def paint(painter: QPainter, medium: Medium) -> Job[None]:
            yield from paint_body(painter, medium)
            medium.begin(painter, "heading")
            self.heading.paint(painter, self._theme)
            medium.begin(painter, "legend")
            corner = (
                body.topRight() + QPointF(_GUTTER, 4) if self._aside else body.bottomLeft() + QPointF(0, _GAP)
            )
            for entry, place in self.entries:
                entry.paint(painter, corner + place, self._theme)
            if self._key is not None:
                self._key.paint(painter, corner + QPointF(0, self._legend_height), self._theme)

        return Sheet(
            self._paper,
            body.bottom() + self._below,
            paint,
            None if self._options.transparent else self._theme.canvas,
            self.heading.title or "Communities",
            self.heading.description,
            lambda community: one_line(self._styles.name(community), 200),
        )

    @property
    def _below(self) -> float:
        legend = _GAP + self._legend_height + (self._key.height if self._key else 0)
        return self.heading.margin + (0 if self._aside else legend)

    def _entry(self, community: int, *, with_number: bool) -> KeyEntry:
        number = f"{self._styles.hierarchy.path(community)} · " if with_number else ""
        return KeyEntry(number + self._styles.name(community), colour=self._styles.colour(community))

    def _arrange(self, entries: list[KeyEntry]) -> None:
        """In equal columns. A long name wraps."""
        width = self._legend_width + _GUTTER
        widest = max(each.extent.width() for each in entries) + _GUTTER
        columns = max(int(width / widest), int(width / 230), 1)
        entries = [each.within(width / columns - _GUTTER) for each in entries]
        self.entries, self._legend_height = [], 0.0
        for first in range(0, len(entries), columns):
            row = entries[first : first + columns]
            self.entries += [
                (each, QPointF(at * width / columns, self._legend_height)) for at, each in enumerate(row)
            ]
            self._legend_height += max(each.extent.height() for each in row)
