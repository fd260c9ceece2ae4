"""A figure's legend: the communities that have a colour, by name and size, and the long tail as one entry."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from guiapp.drawing.key_entries import KeyEntry, Mark
from guiapp.drawing.palette import TAIL_GREY, Styles
from guiapp.drawing.scene import Scene
from guiapp.drawing.theme import Theme
from guiapp.runtime.arrays import Int32s, Int64s
from guiapp.runtime.text import counted

_GUTTER, _MOST_ENTRIES, _MOST_COLUMNS, _WIDE = 12, 24, 6, 600
_LONGEST_COLUMN = 8


class Legend:
    def __init__(
        self, whole: Scene, shown: Int64s, width: float, rows: int, picture: Scene | None = None
    ) -> None:
        """Only the communities in `shown` are named, with the sizes that they have in the whole graph.

        Where the `picture` colours its nodes by something else, the entries are for the regions.
        """
        picture = picture or whole
        self._places: list[tuple[KeyEntry, QPointF]] = []
        self.entries: list[KeyEntry] = []
        self.height = left = 0.0
        if picture.colouring is not None:
            text = "Regions: communities"
            if not (outlined := list(picture.regions.outlines)):
                text = (
                    "Communities are too mixed or small to outline"
                    if picture.with_regions
                    else "No regions shown"
                )
            heading = KeyEntry(text, "heading")
            self._places.append((heading, QPointF()))
            if not outlined or width <= _WIDE:
                self.height = heading.extent.height()
            else:
                left = heading.extent.width() + _GUTTER
            shown = shown[np.isin(shown, outlined)]
        if len(shown):
            self._arrange(whole, picture, shown, left, width - left, rows)

    def paint(self, painter: QPainter, corner: QPointF, theme: Theme) -> None:
        for entry, place in self._places:
            entry.paint(painter, corner + place, theme)

    def _arrange(
        self, whole: Scene, picture: Scene, shown: Int64s, left: float, width: float, rows: int
    ) -> None:
        # As many columns as can be had without breaking a name, unless that makes one long column.
        for columns in range(_MOST_COLUMNS, 0, -1):
            room = min(columns * rows, _MOST_ENTRIES)
            entries = _entries(whole, picture, shown, room)
            is_long = columns == 2 and len(entries) > _LONGEST_COLUMN
            self.entries = [each.within((width - _GUTTER) / 2 if is_long else width) for each in entries]
            widths = [
                max(each.extent.width() for each in self.entries[column::columns])
                for column in range(min(columns, len(self.entries)))
            ]
            if sum(widths) + _GUTTER * (len(widths) - 1) <= width:
                break
        gutter = min((width - sum(widths)) / max(len(widths) - 1, 1), 3 * _GUTTER)
        for first in range(0, len(self.entries), len(widths)):
            row = self.entries[first : first + len(widths)]
            for column, entry in enumerate(row):
                self._places.append(
                    (entry, QPointF(left + sum(widths[:column]) + column * gutter, self.height))
                )
            self.height += max(each.extent.height() for each in row)


def _level_to_name(styles: Styles, shown: Int32s, room: int) -> int | None:
    """The finest that has room, short of one at which all that is shown is a single community."""
    hierarchy, level = styles.hierarchy, None
    for coarser in reversed(range(hierarchy.level_count(shown) - 1)):
        fits = len(_coloured(styles, np.unique(hierarchy.at_level(shown, level)))) < room
        if fits or np.ptp(hierarchy.at_level(shown, coarser)) == 0:
            break
        level = coarser
    return level


def _coloured(styles: Styles, communities: Int32s) -> Int32s:
    return communities[~np.isin(communities, np.flatnonzero(styles.greys), kind="table")]


def _named(styles: Styles, sizes: Int64s, shown: Int32s, room: int) -> Int32s:
    """The largest first, with siblings together. One that the user has named matters, however small it is."""
    named = _coloured(styles, shown)
    named = named[np.argsort(-sizes[named], kind="stable")]
    if len(named) + (len(named) < np.count_nonzero(sizes)) > room:
        is_chosen = np.isin(named, list(styles.names))
        named = named[np.sort(np.argsort(~is_chosen, kind="stable")[: max(room - 1, 1)])]
    totals, levels = styles.hierarchy.totals(sizes), styles.hierarchy.levels(named)[:-1]
    keys = [key for level in reversed(levels) for key in (level, -totals[level])]
    return named[np.lexsort(keys)] if keys else named


def _entries(whole: Scene, picture: Scene, shown: Int64s, room: int) -> list[KeyEntry]:
    styles, partition, hierarchy = whole.styles, whole.partition, whole.styles.hierarchy
    level = _level_to_name(styles, shown.astype(np.int32), room)
    homes = hierarchy.at_level(partition.communities.astype(np.int32), level)
    parts, sizes = (
        np.bincount(homes),
        np.bincount(homes, partition.sizes[partition.communities]).astype(np.int64),
    )
    named = _named(styles, sizes, np.unique(hierarchy.at_level(shown.astype(np.int32), level)), room)
    communities = np.flatnonzero(sizes)

    def text(community: int) -> str:
        parent = hierarchy.parent_of(community)
        within = f"{styles.names[parent]}: " if parent is not None and parent in styles.names else ""
        shades = f", in {parts[community]:,} parts" if parts[community] > 1 else ""
        return f"{within}{styles.name(community)}{shades}"

    mark: Mark = "node" if picture.colouring is None else "region"
    entries = [
        KeyEntry(text(each), mark, styles.colour(each), picture.shape_of(each), size=int(sizes[each]))
        for each in named.tolist()
    ]
    if len(others := communities[~np.isin(communities, named, kind="table")]):
        is_grey = np.isin(others, np.flatnonzero(styles.greys), kind="table").all()
        colour = TAIL_GREY if is_grey else None
        entries.append(KeyEntry(counted(len(others), "other"), mark, colour, size=int(sizes[others].sum())))
    return entries
