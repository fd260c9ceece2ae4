"""Reading the format of METIS and Chaco, in which line i lists the neighbours of node i."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats import limits
from guiapp.formats.draft import Draft
from guiapp.formats.errors import FileProblem
from guiapp.formats.fields import Fields, node_indices, split_fields
from guiapp.formats.options import ReadOptions
from guiapp.formats.source import Block, Source
from guiapp.formats.values import numbers_of, numerals, taken, typed
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.work import Job

_HEADER = re.compile(r"([0-9]{1,30})\s+([0-9]{1,30})(?:\s+([01]{1,3})(?:\s+([0-9]{1,9}))?)?")
_COMMENT = re.compile(r"(?m)^[ \t]*%")
_HUB_BYTES = limits.Limit(200_000_000, "200 MB in one line")


class _MetisHeader(NamedTuple):
    nodes: int
    edges: int
    has_sizes: bool
    node_weights: int
    is_weighted: bool

    @staticmethod
    def of(line: str) -> _MetisHeader | None:
        if not (found := _HEADER.fullmatch(line.strip())):
            return None
        sizes, node_weights, edge_weights = (digit == "1" for digit in (found[3] or "").zfill(3))
        count = max(int(found[4] or 1), 1) if node_weights else 0
        return _MetisHeader(int(found[1]), int(found[2]), sizes, count, edge_weights)

    @property
    def leading(self) -> int:
        """How many values of each line describe the node itself."""
        return self.node_weights + 1 if self.has_sizes else self.node_weights

    @property
    def step(self) -> int:
        return 2 if self.is_weighted else 1

    @property
    def values(self) -> int:
        return self.nodes * self.leading + 2 * self.edges * self.step


def is_certain(source: Source) -> bool:
    """Of a short file whose lines vary in length, and are as many and as full as its header says."""
    header = _MetisHeader.of(source.opening.partition("\n")[0]) if source.is_short else None
    if header is None or re.search(r"(?m)^[\d \t.]*+[^%\n\d \t.]", source.opening):
        return False
    widths = _widths(source)
    return len(set(widths)) > 1 and len(widths) <= header.nodes and sum(widths) == header.values


def is_possible(source: Source) -> bool:
    """Edge lists are called .graph too."""
    header, widths = _MetisHeader.of(source.opening.partition("\n")[0]), set(_widths(source))
    if header is None:
        return False
    return widths not in ({2}, {3}) or header.nodes * min(widths) == header.values


def _widths(source: Source) -> list[int]:
    lines = source.opening.rstrip().split("\n")[1:]
    return [len(line.split()) for line in lines if not line.startswith(("%", "#"))]


def read(source: Source, options: ReadOptions) -> Job[Draft]:
    blocks = yield from source.blocks(limits.TABLE_LINES, _HUB_BYTES)
    fields = yield from split_fields(source, blocks, "^%")
    header = _MetisHeader.of(" ".join(fields.row(0)[:5])) if len(fields.counts) else None
    if header is None:
        raise FileProblem("A METIS file must begin with the numbers of nodes and edges.")
    first_line = int(fields.lines[0])
    limits.NODES.check(header.nodes, first_line)
    limits.EDGES.check(header.edges, first_line)
    limits.ATTRIBUTES.check(header.leading, first_line)
    fields = fields.after(1)
    if header.has_sizes and len(fields.values) < header.values:
        header = header._replace(has_sizes=False)  # the DIMACS challenge marks a multigraph so
    owners = _owners(blocks, fields, first_line, header)
    places = np.arange(len(fields.values)) - np.repeat(fields.starts, fields.counts) - header.leading
    neighbours = np.flatnonzero((places >= 0) & (places % header.step == 0))
    lines = fields.value_lines[neighbours]
    sources = np.repeat(owners, fields.counts)[neighbours]
    targets = node_indices(fields.values.take(neighbours), lines, header.nodes)
    ends = np.column_stack([sources, targets]).astype(np.int32)
    draft = Draft(numerals(1, header.nodes), ends, np.zeros(len(ends), bool), lines=lines)
    if header.is_weighted:
        draft.edge_columns["weight"] = fields.values.take(neighbours + 1)
    yield source.progress()
    _keep_each_edge_once(draft, header, first_line)
    rows = np.full(header.nodes, -1)
    rows[owners] = np.arange(len(owners))
    for index, name in enumerate(_node_attributes(header)):
        draft.node_columns[name] = typed(taken(fields.column(index), rows))
    return draft


def _owners(blocks: list[Block], fields: Fields, first_line: int, header: _MetisHeader) -> Int64s:
    """The node of each line. A blank line is a node without neighbours, and a comment is no node."""
    comments = []
    for text, line in blocks:
        start = 0
        for comment in _COMMENT.finditer(text) if "%" in text else ():
            line += text.count("\n", start, comment.start())
            start = comment.start()
            if line > first_line:
                comments.append(line)
    owners = fields.lines - first_line - 1 - np.searchsorted(comments, fields.lines)
    if (beyond := owners >= header.nodes).any():
        problem = f"The header declares {header.nodes:,} nodes, but there are more lines. Correct it."
        raise FileProblem(problem, int(fields.lines[beyond.argmax()]))
    if (
        short := (fields.counts < header.leading) | ((fields.counts - header.leading) % header.step > 0)
    ).any():
        problem = "The line lacks a weight that the header announces. Correct either."
        raise FileProblem(problem, int(fields.lines[short.argmax()]))
    return owners


def _keep_each_edge_once(draft: Draft, header: _MetisHeader, first_line: int) -> None:
    sources, targets = draft.ends.astype(np.int64).T
    forwards, backwards, loops = sources < targets, sources > targets, np.flatnonzero(sources == targets)
    kept = sources <= targets
    if 2 * header.edges == len(sources):  # then a self-loop too is listed for both of its ends
        kept[loops[1::2]] = False
    if forwards.sum() != backwards.sum() or kept.sum() != header.edges:
        raise FileProblem(
            f"The header declares {header.edges:,} edges, each to be listed at both ends, but the lines hold "
            f"{len(sources):,} neighbours. Check that the file is complete.",
            first_line,
        )
    column = draft.edge_columns.get("weight")
    weights = np.ones(len(sources)) if column is None else np.nan_to_num(numbers_of(column)[0])
    pairs = np.minimum(sources, targets) * header.nodes + np.maximum(sources, targets)
    listings = pa.table({"pair": pairs, "weight": weights})
    order = np.asarray(pc.sort_indices(listings, [("pair", "ascending"), ("weight", "ascending")]))
    there, back = order[forwards[order]], order[backwards[order]]
    if (differ := (pairs[there] != pairs[back]) | (weights[there] != weights[back])).any():
        row = min(there[differ.argmax()], back[differ.argmax()], key=pairs.__getitem__)
        assert draft.lines is not None
        raise FileProblem(
            f"The edge between {sources[row] + 1} and {targets[row] + 1} is not listed alike at both of its "
            "ends, as METIS requires. Correct it.",
            int(draft.lines[row]),
        )
    draft.keep_edges(kept)


def _node_attributes(header: _MetisHeader) -> list[str]:
    weights = [f"weight_{at + 1}" for at in range(header.node_weights)]
    weights = ["weight"] if len(weights) == 1 else weights
    return ["size", *weights] if header.has_sizes else weights
