"""Reading Pajek's networks, projects and partitions."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pyarrow as pa

from guiapp.formats import limits
from guiapp.formats.draft import Columns, Draft, mode_column
from guiapp.formats.errors import FileProblem, shown
from guiapp.formats.fields import node_indices, split_fields
from guiapp.formats.looks import VERTEX_NUMBER, vertex_order
from guiapp.formats.options import ReadOptions
from guiapp.formats.pajek_lines import RELATION, Links, links_of, vertex_columns
from guiapp.formats.source import Block, Source
from guiapp.formats.values import TEXT, matches, numerals, taken, text_names, typed, unused
from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Reading
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job

_HEADING = re.compile(r"(?m)^[ \t]*\*[ \t]*(\w*)(.*)")
_LINKS = ("arcs", "edges", "arcslist", "edgeslist", "matrix")
_ALIASES = {"links": "edges", "nodes": "vertices"}  # as Infomap writes them
_PER_VERTEX = ("partition", "vector", "permutation")


@dataclass
class _PajekSection:
    kind: str
    rest: str
    """What follows the keyword on its line."""
    line: int
    blocks: list[Block] = field(default_factory=list)

    def sizes(self) -> list[int]:
        words = self.rest.partition("%")[0].split()[:2]
        if not all(re.fullmatch("[0-9]{1,30}", word) for word in words):
            raise FileProblem(f"The number of vertices is {shown(self.rest)}. Correct it.", self.line)
        sizes = [int(word) for word in words]
        limits.NODES.check(max(sizes, default=0), self.line)
        return sizes


def has_heading(source: Source) -> bool:
    return re.search(r"(?m)^[ \t]*\*", source.opening) is not None


def read(source: Source, options: ReadOptions) -> Job[Draft]:
    network, lists, notes = _networks_and_lists((yield from _sections(source)))
    if not network:
        raise FileProblem(
            "This is a Pajek partition, not a network. Open its network first, and then add this."
            if lists
            else "The file holds no Pajek network, which begins with *Vertices."
        )
    has_vertices = network[0].kind == "vertices"
    vertices, *links = network if has_vertices else [_PajekSection("vertices", "", 1), *network]
    described = yield from split_fields(source, vertices.blocks)
    count, first_mode = [*vertices.sizes(), None, None][:2]
    if count is not None and first_mode is not None and not 0 < first_mode < count:
        first_mode = None
    listed = node_indices(described.column(0), described.lines, count)
    parts: list[Links] = []
    for section in links:
        fields = yield from split_fields(source, section.blocks)
        parts.append(links_of(section.kind, fields, section.line, count, first_mode))
        if relation := re.match(r':\s*(\d+)(?:\s+"(.+)")?', section.rest):
            name = pa.scalar(relation[2] or relation[1], TEXT)
            parts[-1].columns.setdefault(RELATION, pa.repeat(name, len(parts[-1].ends)))
        limits.EDGES.check(sum(len(part.ends) for part in parts))
    draft = _joined(parts)
    draft.notes = notes
    draft.is_matrix = draft.mirrors_edges = all(section.kind == "matrix" for section in links)
    if RELATION in draft.edge_columns and (relations := len(draft.edge_columns[RELATION].unique())) > 1:
        notes.append(f"Added up {relations} relations.")
        draft.reading = Reading(layer=RELATION)
    if count is None:
        count = max(int(draft.ends.max(initial=-1)), int(listed.max(initial=-1))) + 1
    draft.names = numerals(1, count)
    rows = np.full(count, -1)
    rows[listed] = np.arange(len(listed))
    draft.node_columns = {name: taken(column, rows) for name, column in vertex_columns(described).items()}
    if not links and len(listed) < count:
        raise FileProblem("The file has no edges and lacks some vertices, so it is cut short.", vertices.line)
    if draft.name_by_labels():
        draft.node_columns[VERTEX_NUMBER] = pa.array(np.arange(1, count + 1))
    if first_mode is not None:
        draft.node_columns |= mode_column(first_mode, count)
    for heading, section in lists:
        values = (yield from split_fields(source, section.blocks)).values
        name = unused(heading.rest.strip(' "') or heading.kind, draft.node_columns)
        if len(values) == count:
            draft.node_columns[name] = typed(values)
            limits.ATTRIBUTES.check(len(draft.node_columns), heading.line)
        else:
            notes.append(f"Skipped {shown(name)}, which does not have one value for each vertex.")
    return draft


def read_clusters(source: Source, graph: Graph) -> Job[tuple[pa.Array, list[str]]]:
    """The values of a .clu file, or of a project's first partition, in the graph's order; and notes."""
    sections = yield from _sections(source)
    partitions = [
        section for heading, section in _networks_and_lists(sections)[1] if heading.kind == "partition"
    ]
    if not partitions and any(section.kind in _LINKS for section in sections):
        raise FileProblem("This is a Pajek network with no partition in it.")
    fields = yield from split_fields(source, (partitions or sections)[0 if partitions else -1].blocks)
    if len(fields.values) != graph.node_count:
        raise FileProblem(
            f"The partition has {counted(len(fields.values), 'value')}, but the graph has "
            f"{counted(graph.node_count, 'node')}. Check that it belongs to this graph."
        )
    notes = [f"Read the first of {len(partitions)} partitions."] if len(partitions) > 1 else []
    if VERTEX_NUMBER not in graph.node_attributes:
        # Numbers sort as numbers, so the graph's order is theirs.
        names = text_names(graph.names)
        if not matches(names, r"^\d+$").all():
            raise FileProblem(
                "A .clu file goes by vertex numbers, and this graph's nodes have names instead. "
                "Use it with its Pajek network, or use a table with the columns node and community."
            )
        if names != numerals(1, len(names)):
            notes.append("Matched the values with the nodes in the order of their numbers.")
    return fields.values.take(np.argsort(vertex_order(graph.node_attributes, graph.node_count))), notes


def _sections(source: Source) -> Job[list[_PajekSection]]:
    """The text under each heading. The first section is whatever comes before any."""
    sections = [_PajekSection("", "", 1)]
    for text, line in (yield from source.blocks(limits.NODE_AND_EDGE_LINES)):
        start = 0
        for heading in _HEADING.finditer(text) if "*" in text else ():
            sections[-1].blocks.append(Block(text[start : heading.start()], line))
            line += text.count("\n", start, heading.start())
            kind = heading[1].lower()
            sections.append(_PajekSection(_ALIASES.get(kind, kind), heading[2].strip(), line))
            start = heading.end()
        sections[-1].blocks.append(Block(text[start:], line))
        yield source.progress()
    return sections


def _networks_and_lists(
    sections: list[_PajekSection],
) -> tuple[list[_PajekSection], list[tuple[_PajekSection, _PajekSection]], list[str]]:
    """The first network's sections; each partition's or vector's heading and values; and notes."""
    networks: list[list[_PajekSection]] = []
    lists = []
    for before, section in pairwise(sections):
        if section.kind == "vertices" and before.kind in _PER_VERTEX:
            lists.append((before, section))
        elif section.kind == "vertices" or (section.kind in _LINKS and not networks):
            networks.append([section])
        elif section.kind in _LINKS:
            networks[-1].append(section)
        elif section.kind not in (*_PER_VERTEX, "network", "cluster", "hierarchy", "description", "end"):
            raise FileProblem(f"Pajek has no section {shown('*' + section.kind)}. Correct it.", section.line)
    if len(sections) == 2 and networks and networks[0][0].kind == "vertices":
        # A .clu file is a heading and one number on each line.
        text = sections[1].blocks[0].text
        if text.strip() and not re.search(r"(?m)^\s*\d+[ \t]+\S", text):
            return [], [(_PajekSection("partition", "", 1), sections[1])], []
    notes = [f"Read the first of {len(networks)} networks."] if len(networks) > 1 else []
    return networks[0] if networks else [], lists, notes


def _joined(parts: list[Links]) -> Draft:
    columns: Columns = {}
    for name in dict.fromkeys(name for part in parts for name in part.columns):
        # An edge with no weight has weight 1, and that is not a missing value.
        absent = pa.scalar("1" if name == "weight" else None, TEXT)
        column = pa.concat_arrays(
            [part.columns.get(name, pa.repeat(absent, len(part.ends))) for part in parts]
        )
        columns[name] = column if name in ("weight", "label") else typed(column)
    one_way = np.concatenate([np.empty(0, bool), *(np.full(len(part.ends), part.are_arcs) for part in parts)])
    return Draft(
        pa.nulls(0, TEXT),
        np.concatenate([np.empty((0, 2), np.int32), *(part.ends for part in parts)]),
        one_way,
        bool(one_way.any()),
        columns,
        lines=np.concatenate([np.empty(0, np.int64), *(part.lines for part in parts)]),
    )
