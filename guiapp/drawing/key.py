"""The part of a legend that says what the nodes' colours, shapes and sizes and the dashes mean."""

import math
from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from guiapp.drawing.key_entries import ROW, KeyEntry, RampEntry
from guiapp.drawing.scene import Scene
from guiapp.drawing.shapes import BOTH_SIDES
from guiapp.drawing.theme import Theme
from guiapp.drawing.viewport import Viewport

type Section = list[KeyEntry | RampEntry]
_GUTTER, _SECTION_GUTTER, _MOST_SIZES = 11, 26, 4


class Key:
    """Sections share a line only where both fit on it whole."""

    def __init__(
        self, picture: Scene, width: float, view: Viewport | None = None, largest: float = math.inf
    ) -> None:
        """With a `view`, it shows some sizes as they are drawn there, up to a radius of `largest`."""
        sections = [
            _colours(picture),
            _shapes(picture),
            [] if view is None else _sizes(picture, view, largest),
            _signs(picture),
        ]
        self.entries = [each.within(width) for section in sections for each in section]
        self.height = 0.0
        self._corners: list[QPointF] = []
        for line in _lines(sections, width):
            above = max(max(_overhang(each) for each, _ in line), 0)
            self._corners += [QPointF(left, self.height + above) for _, left in line]
            self.height += above + max(each.extent.height() - max(_overhang(each), 0) for each, _ in line)

    @property
    def description(self) -> str:
        return ". ".join(each.text for each in self.entries if isinstance(each, KeyEntry))

    def paint(self, painter: QPainter, corner: QPointF, theme: Theme) -> None:
        for entry, place in zip(self.entries, self._corners, strict=True):
            entry.paint(painter, corner + place, theme)


def _overhang(entry: KeyEntry | RampEntry) -> float:
    return entry.radius + 2 - ROW / 2 if isinstance(entry, KeyEntry) else 0.0


def _lines(sections: list[Section], width: float) -> Iterator[list[tuple[KeyEntry | RampEntry, float]]]:
    """Each entry with its left edge."""
    line: list[tuple[KeyEntry | RampEntry, float]] = []
    left = 0.0
    for section in filter(None, sections):
        entries = [each.within(width) for each in section]
        widths = [each.extent.width() for each in entries]
        for index, (entry, own) in enumerate(zip(entries, widths, strict=True)):
            if line and left + (own if index else sum(widths) + _GUTTER * (len(widths) - 1)) > width:
                yield line
                line, left = [], 0.0
            line.append((entry, left))
            left += own + _GUTTER
        left += _SECTION_GUTTER - _GUTTER
    if line:
        yield line


def _colours(picture: Scene) -> Section:
    if (colouring := picture.colouring) is None:
        return []
    table, ramp, values = colouring.table(picture.theme).tolist(), colouring.ramp, colouring.values
    scale = "" if ramp is None or ramp.knee is None else ", log-like scale"
    section: Section = [KeyEntry(f"Node colour: {colouring.title}{scale}", "heading")]
    if ramp is not None and values is not None:
        is_whole = values.numbers.dtype.kind in "iu"
        numbers = [round(each) if is_whole else each for each in ramp.ticks]
        ticks = tuple((float(ramp.places(each)), values.text(each)) for each in numbers)
        is_constant = ramp.low == ramp.high
        middle = table[(len(table) - 2) // 2]
        section.append(
            KeyEntry(ticks[0][1], colour=middle) if is_constant else RampEntry(tuple(table[:-2]), ticks)
        )
    return [
        *section,
        *(KeyEntry(text, colour=table[code], size=size) for text, code, size in colouring.categories),
    ]


def _shapes(picture: Scene) -> Section:
    if (shapes := picture.shapes) is not None and picture.group_label is not None:
        first, second = (side.name for side in shapes.sides)
        texts = {BOTH_SIDES: f"{first} and {second}", 0.0: f"only {first}", 1.0: f"only {second}"}
        return [KeyEntry(text, form=shape) for shape, text in texts.items() if shape in shapes.forms]
    if shapes is not None:
        return [KeyEntry(side.name, form=shape, size=side.size) for shape, side in enumerate(shapes.sides)]
    if (shaping := picture.shaping) is None:
        return []
    table = shaping.table.tolist()
    entries = (KeyEntry(text, form=table[code], size=size) for text, code, size in shaping.categories)
    return [KeyEntry(f"Shape: {shaping.title}", "heading"), *entries]


def _sizes(picture: Scene, view: Viewport, largest: float) -> Section:
    sizes = picture.sizes
    if (values := sizes.values) is None or len(nodes := sizes.samples) < 2:
        return []
    entries: list[KeyEntry] = []
    texts = map(values.text, values.numbers[nodes].tolist())
    for text, radius in zip(texts, sizes.radii(view, nodes).tolist(), strict=True):
        entry = KeyEntry(text, "size", radius=radius)
        if entries and radius == entries[-1].radius:
            # Sizes have limits, at which several values look alike.
            is_least, last = len(entries) == 1, entries[-1].text.removeprefix("≥ ")
            entries[-1] = replace(entry, text=f"≤ {text}" if is_least else f"≥ {last}")
        elif not entries or radius <= largest:
            entries.append(entry)
    if len(entries) < 2 or entries[0].radius > largest:
        return []
    # The middle sample that adds least goes first.
    while len(entries) > _MOST_SIZES:
        del entries[
            min(range(1, len(entries) - 1), key=lambda at: entries[at].radius / entries[at - 1].radius)
        ]
    return [KeyEntry(f"Size: {values.title}", "heading"), *entries]


def _signs(picture: Scene) -> Section:
    if picture.signs is None:
        return []
    what = "edge" if picture.group_label is None else "weight"
    return [KeyEntry(f"positive {what}", "line"), KeyEntry(f"negative {what}", "dashes")]
