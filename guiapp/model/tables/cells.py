"""A column that can be searched and sorted. All is worked out on first use, which belongs on a worker."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats.values import as_text, flags, texts
from guiapp.graph.columns import is_numeric
from guiapp.runtime.arrays import Bools, Int64s, Integers

# Unicode does not take these apart into a letter and an accent.
_PLAIN_LETTERS = {
    "ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ħ": "h",
    "\u0131": "i", "\u03c2": "\u03c3", "’": "'",
}  # fmt: skip


def folded(column: pa.Array) -> pa.Array:
    """Text in lower case and without accents."""
    is_plain = flags(pc.string_is_ascii(column := column.fill_null("")))
    if is_plain.all():
        return pc.ascii_lower(column)
    rest = pc.utf8_normalize(column.filter(~is_plain), "NFKD")
    rest = pc.utf8_lower(pc.replace_substring_regex(rest, r"[\x{300}-\x{36f}]", ""))
    for letter, plain in _PLAIN_LETTERS.items():
        rest = pc.replace_substring(rest, letter, plain)
    return pc.replace_with_mask(pc.ascii_lower(column), pa.array(~is_plain), rest)


def words_of(text: str) -> list[str]:
    # A lone surrogate, which a paste can bring, is not text that Arrow accepts.
    words: list[str] = folded(texts([text.encode(errors="replace").decode()]))[0].as_py().split()
    return words


class Cells:
    def __init__(self, make: Callable[[], pa.Array]) -> None:
        self._make = make
        self._orders: dict[bool, Int64s] = {}

    @cached_property
    def values(self) -> pa.Array:
        """Numbers or text."""
        values = self._make()
        return values if is_numeric(values) else as_text(values)

    @cached_property
    def folded(self) -> pa.Array:
        return folded(self.values)

    def holding(self, word: str) -> Bools:
        """Text may hold a folded word anywhere. A number has to equal it."""
        if not is_numeric(self.values):
            return flags(pc.match_substring(self.folded, word))
        try:
            number = float(word) if pa.types.is_floating(self.values.type) else int(word)
            return flags(pc.equal(self.values, pa.scalar(number, self.values.type)))
        except ValueError, OverflowError, pa.ArrowException:
            return np.zeros(len(self.values), bool)

    def order(self, *, falling: bool) -> Int64s:
        """Missing values come last either way, and ties keep their order."""
        if falling not in self._orders:
            indices = pc.array_sort_indices(self._keys(), order="descending" if falling else "ascending")
            self._orders[falling] = indices.to_numpy().view(np.int64)
        return self._orders[falling]

    def _keys(self) -> pa.Array:
        """Numbers within text go by value, so that 9 comes before 10."""
        if is_numeric(self.values):
            return self.values
        if pc.all(pc.match_substring_regex(self.values, r"^-?[0-9]{1,18}$")).as_py():
            return self.values.cast(pa.int64())
        padded = pc.replace_substring_regex(self.folded, "([0-9]+)", "0" * 11 + r"\1")
        keys = pc.replace_substring_regex(padded, "0*([0-9]{12,})", r"\1")
        return pc.if_else(self.values.is_valid(), keys, None)


class SharedCells(Cells):
    """Many rows that share few values, such as the names of the nodes' communities."""

    def __init__(self, distinct: Cells, index: Integers) -> None:
        super().__init__(lambda: distinct.values.take(index))
        self._distinct, self._index = distinct, index

    def holding(self, word: str) -> Bools:
        return self._distinct.holding(word)[self._index]

    def _keys(self) -> pa.Array:
        return pa.array(np.argsort(self._distinct.order(falling=False))[self._index])
