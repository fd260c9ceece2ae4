"""Finding nodes by their labels, names and attributes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats.measured import node_labels
from guiapp.formats.values import flags, text_names
from guiapp.graph.graph import Graph, no_nodes
from guiapp.model.tables.cells import Cells, words_of
from guiapp.runtime.arrays import Bools, Int64s, stable_order
from guiapp.runtime.work import Job, Progress

_NAME_TITLE = "id"


class NodeCells(NamedTuple):
    labels: Cells
    others: list[tuple[str, Cells]]
    """With their titles: the names, if they are not the labels, and the attributes."""

    @property
    def all(self) -> list[Cells]:
        return [self.labels, *(cells for _, cells in self.others)]


class SearchHit(NamedTuple):
    node: int
    reason: str
    """The attributes that matched, if the label alone does not."""


@dataclass(frozen=True, eq=False)
class Matches:
    best: list[SearchHit]
    nodes: Int64s


_cells: WeakKeyDictionary[Graph, NodeCells] = WeakKeyDictionary()


def node_cells(graph: Graph) -> NodeCells:
    """Kept for as long as the graph lives, so they must not refer to it."""
    if graph not in _cells:
        attributes, names = graph.node_attributes, Cells(partial(text_names, graph.names))
        label = graph.label_attribute
        others = [
            (name, Cells(partial(attributes.__getitem__, name))) for name in attributes if name != label
        ]
        if label is None:
            _cells[graph] = NodeCells(names, others)
        else:
            labels = Cells(lambda: node_labels(names.values, attributes[label]))
            _cells[graph] = NodeCells(labels, [(_NAME_TITLE, names), *others])
    return _cells[graph]


def matching(columns: Iterable[Cells], words: list[str], count: int) -> Job[Bools]:
    """The rows that hold every word, each in any column."""
    kept, columns = np.ones(count, bool), list(columns)
    for word in words:
        holds = np.zeros(count, bool)
        for cells in columns:
            yield Progress("Searching")
            holds |= cells.holding(word)
        kept &= holds
    return kept


def search(graph: Graph, text: str, most: int, among: Int64s | None = None) -> Job[Matches]:
    if not (words := words_of(text)):
        return Matches([], no_nodes())
    cells = node_cells(graph)
    found = yield from matching(cells.all, words, graph.node_count)
    if among is not None:
        found &= np.bincount(among, minlength=graph.node_count) > 0
    nodes = graph.ranking[found[graph.ranking]]
    yield Progress("Searching")
    best = nodes[stable_order(_closeness(cells, words, nodes))[:most]]
    return Matches(
        list(map(SearchHit, best.tolist(), _reasons(cells, words, best), strict=True)), np.flatnonzero(found)
    )


def _closeness(cells: NodeCells, words: list[str], nodes: Int64s) -> Int64s:
    """Least for the very label or name, then for a word that begins so, then for the rest of a label."""
    phrase, labels = " ".join(words), cells.labels.folded.take(nodes)
    names = [each.folded.take(nodes) for title, each in cells.others[:1] if _is_name(title, each)]
    tests = [
        np.any([flags(pc.equal(each, phrase)) for each in (labels, *names)], axis=0),
        flags(pc.starts_with(labels, phrase)) | flags(pc.match_substring(labels, f" {phrase}")),
        np.all([flags(pc.match_substring(labels, word)) for word in words], axis=0),
    ]
    return np.select(tests, list(range(len(tests))), len(tests))


def _is_name(title: str, cells: Cells) -> bool:
    return title == _NAME_TITLE and pa.types.is_large_string(cells.values.type)


def _reasons(cells: NodeCells, words: list[str], nodes: Int64s) -> list[str]:
    def few(column: Cells) -> Cells:
        return Cells(lambda: column.values.take(nodes))

    labels = few(cells.labels)
    unexplained = [~labels.holding(word) for word in words]
    reasons: list[list[str]] = [[] for _ in nodes]
    for title, column in ((title, few(each)) for title, each in cells.others):
        explains = [column.holding(word) & wanted for word, wanted in zip(words, unexplained, strict=True)]
        unexplained = [wanted & ~done for wanted, done in zip(unexplained, explains, strict=True)]
        for row in np.flatnonzero(np.any(explains, axis=0)).tolist():
            reasons[row].append(f"{title}: {_excerpt(str(column.values[row].as_py()), words)}")
    return [" · ".join(each) for each in reasons]


def _excerpt(text: str, words: list[str]) -> str:
    """A long value, from just before the first word that matched."""
    plain = " ".join(words_of(text))
    start = min((at for word in words if (at := plain.find(word)) >= 0), default=0)
    return text if start < 24 else f"…{' '.join(text.split())[start - 10 :]}"
