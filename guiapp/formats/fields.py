"""Lines of fields that white space separates."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats.errors import FileProblem, shown
from guiapp.formats.source import Block, Source
from guiapp.formats.values import TEXT, flags, matches, taken, texts, trimmed
from guiapp.runtime.arrays import Int64s, Integers
from guiapp.runtime.work import Job

# A field in quotes, the attributes that networkx writes in braces, or a plain word.
_FIELD = r"""(".*?"|\{.*\}$|\S+)(?:\s+|$)"""
_BETWEEN = "\x1f"


@dataclass(frozen=True, eq=False)
class Fields:
    """The fields of all lines that are neither blank nor comments."""

    values: pa.Array
    counts: Int64s
    lines: Int64s

    @staticmethod
    def of(block: Block, comment: str) -> Fields:
        """`comment` is a pattern for a line, without its leading spaces, that is to be skipped."""
        lines = pc.ascii_trim_whitespace(pc.split_pattern(texts([block.text]), "\n").flatten())
        wanted = flags(pc.greater(pc.binary_length(lines), 0))
        if "#" in block.text or "%" in block.text or "//" in block.text:
            wanted &= ~matches(lines, comment)
            lines = pc.replace_substring_regex(lines, r'\s+#\s[^"]*$', "")
        lines = lines.filter(wanted)
        if '"' in block.text or "{" in block.text:
            marked = pc.utf8_rtrim(pc.replace_substring_regex(lines, _FIELD, rf"\1{_BETWEEN}"), _BETWEEN)
            lists = pc.split_pattern(marked, _BETWEEN)
            values = trimmed(pc.replace_substring_regex(lists.flatten(), '^"(.*)"$', r"\1"))
        else:
            lists = pc.ascii_split_whitespace(lines)
            values = lists.flatten()
        return Fields(values, np.diff(lists.offsets).astype(np.int64), np.flatnonzero(wanted) + block.line)

    @cached_property
    def starts(self) -> Int64s:
        return np.cumsum(self.counts) - self.counts

    @property
    def value_lines(self) -> Int64s:
        return np.repeat(self.lines, self.counts)

    def column(self, index: int | Integers) -> pa.Array:
        """One field of each line, missing where the line is too short."""
        return taken(self.values, np.where(self.counts > index, self.starts + index, -1))

    def row(self, index: int) -> list[str]:
        start = self.starts[index]
        return [value or "" for value in self.values[start : start + self.counts[index]].to_pylist()]

    def after(self, count: int) -> Fields:
        return Fields(self.values[int(self.counts[:count].sum()) :], self.counts[count:], self.lines[count:])


def split_fields(source: Source, blocks: list[Block], comment: str = "^[%#]") -> Job[Fields]:
    parts = [Fields(pa.nulls(0, TEXT), np.empty(0, np.int64), np.empty(0, np.int64))]
    for index, block in enumerate(blocks):
        parts.append(Fields.of(block, comment))
        yield source.progress(index / len(blocks))
    return Fields(
        pa.concat_arrays([part.values for part in parts]),
        np.concatenate([part.counts for part in parts]),
        np.concatenate([part.lines for part in parts]),
    )


def node_indices(numbers: pa.Array, lines: Int64s, count: int | None) -> Int64s:
    """Nodes numbered from 1 to `count`, as indices from 0."""
    valid = flags(pc.and_(pc.ascii_is_decimal(numbers), pc.less(pc.binary_length(numbers), 19)))
    indices = np.asarray((numbers if valid.all() else pc.if_else(valid, numbers, "0")).cast(pa.int64())) - 1
    bad = (indices < 0) if count is None else (indices < 0) | (indices >= count)
    if bad.any():
        row = int(bad.argmax())
        found = f"not {shown(numbers[row])}" if numbers[row].is_valid else "but the line ends"
        highest = "up" if count is None else f"to {count:,}"
        raise FileProblem(
            f"A node number from 1 {highest} was expected, {found}. Correct the line or the number of nodes.",
            int(lines[row]),
        )
    return np.asarray(indices, np.int64)
