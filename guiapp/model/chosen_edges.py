"""Some of the listed edges on show: what to say of them, and the edits that change them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from guiapp.formats.values import as_text
from guiapp.graph import edits
from guiapp.graph.editing.lookup import edges_between, edges_in_rows, find_rows
from guiapp.graph.editing.row_places import edge_numbers, places_of, repeats_of
from guiapp.graph.weights import row_shares
from guiapp.model.state import State
from guiapp.runtime.arrays import Float64s, Int64s, sums_by
from guiapp.runtime.text import MINUS, counted, one_line

_MOST_VALUES, _MOST_ROWS_READ = 3, 2000


@dataclass(frozen=True, eq=False)
class ChosenEdges:
    state: State
    rows: Int64s
    """Rising indices into `state.graph.rows`."""

    @cached_property
    def _numbers(self) -> Int64s:
        return edge_numbers(self.state.graph.rows, self.rows, directed=self.state.network.directed)

    @cached_property
    def weights(self) -> Float64s:
        """Of each edge, with its repeats added up."""
        return sums_by(self._numbers, self.state.graph.rows.weights[self.rows], int(self._numbers[-1]) + 1)

    @property
    def firsts(self) -> Int64s:
        """The place among `rows` at which each edge begins."""
        return np.flatnonzero(np.diff(self._numbers, prepend=-1))

    @property
    def title(self) -> str:
        graph, is_directed = self.state.graph, self.state.network.directed
        if len(self.weights) > 1:
            return counted(len(self.weights), "arc" if is_directed else "edge")
        link = " → " if is_directed and graph.rows.one_way[self.rows[0]] else " – "
        return link.join(one_line(graph.label(end), 40) for end in graph.rows.ends[self.rows[0]].tolist())

    @property
    def weight_text(self) -> str:
        text = f"{self.weights.sum():,.10g}".replace("-", MINUS)
        if len(self.weights) > 1:
            return f"weight {text} in all"
        return f"weight {text}" + (f", listed {len(self.rows):,} times" if len(self.rows) > 1 else "")

    def attribute_lines(self) -> list[str]:
        """Of one edge. For very many there is the table."""
        lines = []
        for name, column in self.state.graph.rows.attributes.items() if len(self.weights) == 1 else ():
            values = as_text(column.take(self.rows[:_MOST_ROWS_READ])).drop_null().unique()
            shown = [one_line(value, 40) for value in values[:_MOST_VALUES].to_pylist()]
            if shown:
                lines.append(f"{one_line(name, 30)}: {', '.join(shown)}{', …' * (len(values) > len(shown))}")
        return lines

    def removal(self) -> edits.RemoveEdges:
        return edits.RemoveEdges(self._by_ends() or self._named())

    def reweighting(self, weight: float, *, each_row: bool = False) -> edits.Reweight:
        """The repeats of an edge share the weight as they did before, unless `each_row` is to have it."""
        if (not each_row or len(self.rows) == len(self.weights)) and (edges := self._by_ends()):
            return edits.Reweight(edges, (weight,) * len(self.weights))
        own = self.state.graph.rows.weights[self.rows]
        shares = np.ones(len(own)) if each_row else row_shares(own, self._numbers, len(self.weights))
        return edits.Reweight(self._named(), tuple((weight * shares).tolist()))

    def setting(self, column: str, value: edits.Value) -> edits.SetEdgeValues:
        return edits.SetEdgeValues(column, self._named(), (value,) * len(self.rows))

    def _by_ends(self) -> edits.Edges | None:
        """If they are whole edges, which a file that is reloaded may list the other way round."""
        state = self.state
        if len(self.rows) > _MOST_ROWS_READ:
            return None
        ends = state.graph.rows.ends[self.rows[self.firsts]]
        edges = edges_between(state.graph, ends, directed=state.network.directed)
        return edges if len(find_rows(state.whole, edges)[0]) == len(self.rows) else None

    def _named(self) -> edits.Edges:
        """An edit applies to the whole graph, which may have repeats that a filter hides."""
        graph, hidden = self.state.graph, self.state.filter_state
        if hidden is None or len(hidden.subset.dropped_rows) == 0:
            return edges_in_rows(graph, self.rows)
        kept, ends = hidden.subset.rows_of(hidden.whole), hidden.subset.nodes[graph.rows.ends[self.rows]]
        places = places_of(hidden.whole.rows.ends[kept], ends, repeats_of(graph.rows, self.rows))
        return edges_in_rows(hidden.whole, kept[places])
