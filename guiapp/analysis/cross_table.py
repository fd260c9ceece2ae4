"""Communities against one node attribute: counts of its values, or the quartiles of its numbers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from guiapp.graph.attributes import Attribute, Categories, Numbers
from guiapp.runtime.arrays import Float64s, Int64s, Integers, sums_by

QUANTILES = {"Least": 0, "Lower quartile": 0.25, "Median": 0.5, "Upper quartile": 0.75, "Greatest": 1}


@dataclass(frozen=True, eq=False)
class Margin:
    """The rows or the columns. The smallest groups may share the last place."""

    groups: Int64s
    """Those with a place of their own: communities by falling size, or values in their natural order."""
    pooled: int
    """How many share the last."""
    place_of_node: Int64s
    """−1 for a node without a value."""

    @classmethod
    def of(cls, codes: Integers, most: int, *, by_size: bool) -> Margin:
        sizes = np.bincount(codes[codes >= 0])
        count = int(np.count_nonzero(sizes))
        groups = np.argsort(-sizes, kind="stable")[: count if count <= most else most - 1]
        groups = groups if by_size else np.sort(groups)
        places = np.append(np.full(len(sizes), len(groups)), -1)
        places[groups] = np.arange(len(groups))
        return cls(groups, count - len(groups), places[codes])

    def __len__(self) -> int:
        return len(self.groups) + bool(self.pooled)


@dataclass(frozen=True, eq=False)
class CrossTable:
    """Its arrays have one more row than `rows`, for the whole graph."""

    attribute: Attribute
    rows: Margin
    columns: Margin | None
    """None for numbers."""
    cells: Int64s | Float64s
    """Counts of nodes, or else the `QUANTILES`, which are NaN where no member has a value."""
    sizes: Int64s
    present: Int64s
    """Of the members that have a value."""

    @classmethod
    def of(cls, attribute: Attribute, membership: Integers, most_rows: int, most_columns: int) -> CrossTable:
        rows, has_value = Margin.of(membership, most_rows, by_size=True), attribute.present
        places = rows.place_of_node[has_value]
        sizes, present = (
            np.append(np.bincount(each, minlength=len(rows)), len(each))
            for each in (rows.place_of_node, places)
        )
        if isinstance(attribute, Numbers):
            return cls(attribute, rows, None, _quantiles(attribute, rows, present), sizes, present)
        columns = Margin.of(attribute.codes, most_columns, by_size=False)
        cells = places * len(columns) + columns.place_of_node[has_value]
        counts = np.bincount(cells, minlength=len(rows) * len(columns)).reshape(len(rows), len(columns))
        return cls(attribute, rows, columns, np.vstack([counts, counts.sum(axis=0)]), sizes, present)

    @cached_property
    def headings(self) -> list[str]:
        if self.columns is None or not isinstance(self.attribute, Categories):
            return list(QUANTILES)
        names = [self.attribute.values[code] for code in self.columns.groups.tolist()]
        return [*names, f"{self.columns.pooled:,} others"] if self.columns.pooled else names

    @cached_property
    def most_telling(self) -> tuple[int, int] | None:
        """The community's row, and the column, that lie the most standard errors from chance."""
        count, total = len(self.rows.groups), self.present[-1]
        present = self.present[:count, None]
        if isinstance(self.attribute, Numbers):
            ranks = np.nan_to_num(self.attribute.ranks - (total + 1) / 2)
            excess = np.abs(sums_by(self.rows.place_of_node, ranks, count + 1)[:count, None])
            variance = present * (total - present) * 1.0
        else:
            assert self.columns is not None
            counts = self.cells[:, : len(self.columns.groups)]
            shares = counts[-1] / max(total, 1)
            excess = counts[:count] - present * shares
            variance = present * (total - present) * shares * (1 - shares)
        scores = np.divide(excess, np.sqrt(variance), out=np.zeros(excess.shape), where=variance > 0)
        if scores.max(initial=0) <= 0:
            return None
        row, column = divmod(int(scores.argmax()), scores.shape[1])
        return row, list(QUANTILES).index("Median") if self.columns is None else column

    def nodes(self, row: int, column: int | None = None) -> Int64s:
        """In a whole row, or one cell of counts. The column after the last has those without a value."""
        chosen = (self.rows.place_of_node == row) | (row == len(self.rows))
        if column == len(self.headings):
            chosen &= ~self.attribute.present
        elif column is not None and self.columns is not None:
            chosen &= self.columns.place_of_node == column
        return np.flatnonzero(chosen)


def _quantiles(attribute: Numbers, rows: Margin, present: Int64s) -> Float64s:
    """As NumPy's, for all rows at once."""
    order = attribute.order
    by_row = order[np.argsort(rows.place_of_node[order], kind="stable")]
    values = attribute.numbers[np.append(by_row, order)]
    quantiles, filled = np.full((len(present), len(QUANTILES)), np.nan), present > 0
    if filled.any():
        places = (present.cumsum() - present)[:, None] + np.outer(present - 1, list(QUANTILES.values()))
        quantiles[filled] = np.interp(places[filled], np.arange(len(values)), values)
    return quantiles
