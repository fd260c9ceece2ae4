"""What the nodes' colours, shapes and sizes stand for, where that is an attribute or a measure."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from guiapp.drawing.node_values import NodeValues
from guiapp.drawing.ramp import DIVERGING, SEQUENTIAL, STEPS, Ramp
from guiapp.drawing.shapes import CROSS, PENTAGON, SHAPES
from guiapp.drawing.theme import DARK, Theme
from guiapp.graph.attributes import Categories
from guiapp.runtime.arrays import Float64s, Int32s, Integers, UInt32s
from guiapp.runtime.text import counted

CATEGORY_COLOURS = (0x8440C0, 0x9CBE12, 0xB8194B, 0x12C8BC, 0x8A7A28, 0xD08CFF, 0x3F5A80, 0xF59A8A)
"""Hues that the usual palette's leading communities do not have."""
OTHER, MISSING = -2, -1
NO_VALUE = "no value"
_NAMED_SHAPES = 6


class Category(NamedTuple):
    text: str
    code: int
    size: int


@dataclass(frozen=True, eq=False)
class _Coding:
    title: str
    categories: tuple[Category, ...]
    codes: Int32s
    """By node, an index into a table that ends with the entries for `OTHER` and `MISSING`."""

    def among(self, nodes: Integers) -> Self:
        return replace(self, codes=self.codes[nodes])


@dataclass(frozen=True, eq=False)
class Shaping(_Coding):
    @classmethod
    def of(cls, whole: Categories, shown: Categories) -> Shaping:
        """The commonest values of the `whole` graph get the plainest shapes, so no filter changes one."""
        commonest = np.argsort(-whole.counts, kind="stable")
        return cls(shown.name, *_grouped(shown, commonest[:_NAMED_SHAPES]))

    @property
    def table(self) -> Float64s:
        return np.array([*SHAPES[:_NAMED_SHAPES], PENTAGON, CROSS])


@dataclass(frozen=True, eq=False)
class Colouring(_Coding):
    colours: tuple[int, ...]
    """Those of the categories, or those that the user gave for the ramp."""
    ramp: Ramp | None = None
    values: NodeValues | None = None

    @classmethod
    def of_categories(cls, whole: Categories, shown: Categories, own: tuple[int, ...] = ()) -> Colouring:
        """The commonest values of the `whole` graph take the colours, in the values' natural order."""
        colours = own or CATEGORY_COLOURS
        commonest = np.argsort(-whole.counts, kind="stable")[: len(colours)]
        return cls(shown.name, *_grouped(shown, np.sort(commonest)), colours)

    @classmethod
    def of_numbers(cls, values: NodeValues, own: tuple[int, ...] = ()) -> Colouring:
        numbers = values.numbers.astype(np.float64)
        known, codes = np.isfinite(numbers), np.full(len(numbers), MISSING, np.int32)
        ramp = Ramp.of(numbers[known]) if known.any() else None
        if ramp is not None:
            codes[known] = np.rint((STEPS - 1) * ramp.places(numbers[known]))
        missing = () if known.all() else (Category(NO_VALUE, MISSING, int(np.count_nonzero(~known))),)
        return cls(values.title, missing, codes, own, ramp, values)

    def table(self, theme: Theme) -> UInt32s:
        """High numbers stand out most from the background, and a node without a value least."""
        colours, is_dark = np.array(self.colours, np.uint32), theme == DARK
        if self.ramp is not None:
            usual = DIVERGING if self.ramp.diverges else SEQUENTIAL[:: -1 if is_dark else 1]
            colours = self.ramp.colours(self.colours or usual)
        return np.append(colours, (0xB4BAC6, 0x565E6C) if is_dark else (0x565E6C, 0xC3C8D1)).astype(np.uint32)


@dataclass(frozen=True, eq=False)
class Encodings:
    colouring: Colouring | None = None
    shaping: Shaping | None = None
    sizing: NodeValues | None = None


NO_ENCODINGS = Encodings()


def _grouped(shown: Categories, named: Integers) -> tuple[tuple[Category, ...], Int32s]:
    """The `named` values are numbered in turn, and all others go together."""
    code_of = np.full(len(shown.values) + 1, OTHER, np.int32)
    code_of[named], code_of[-1] = np.arange(len(named)), MISSING
    counts = shown.counts
    categories = [
        Category(shown.values[each], int(code_of[each]), int(counts[each])) for each in np.sort(named)
    ]
    rest = np.flatnonzero((code_of[:-1] == OTHER) & (counts > 0))
    text = shown.values[rest[0]] if len(rest) == 1 else f"other: {counted(len(rest), 'value')}"
    categories += [Category(text, OTHER, int(counts[rest].sum())), Category(NO_VALUE, MISSING, shown.missing)]
    return tuple(each for each in categories if each.size), code_of[shown.codes]
