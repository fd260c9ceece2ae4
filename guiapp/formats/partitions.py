"""Partitions that were made elsewhere: in a file, or in a node attribute."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats.column_kinds import STORED_PARTITIONS, categories_of, plain_values
from guiapp.formats.errors import FileProblem, listed, naming, shown
from guiapp.formats.looks import COLOUR, COMMUNITY, COMMUNITY_NAME
from guiapp.formats.nodes import NodeMatch, match_table
from guiapp.formats.source import Source
from guiapp.formats.spellings import spelt_as
from guiapp.formats.values import TEXT, as_text, flags, named, present, text_names, trimmed
from guiapp.graph.graph import Graph
from guiapp.graph.slices import CopyNames, Slices
from guiapp.runtime.arrays import Bools, Int32s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted
from guiapp.runtime.work import finish
lazy from guiapp.formats.pajek import read_clusters

_LIKELY_COLUMNS = (*STORED_PARTITIONS, "cluster", "partition", "membership", "module", "group", "class")


@dataclass(frozen=True, eq=False)
class Assignment:
    membership: Int32s
    """In the graph's order. Communities are numbered from 0 in the natural order of their values."""
    names: dict[int, str] = field(default_factory=dict)
    colours: dict[int, int] = field(default_factory=dict)
    """0xRRGGBB."""
    notes: tuple[str, ...] = ()
    unassigned: int = 0
    """How many nodes had no value. Each is alone in one of the last communities, and a note says so."""

    @property
    def covered(self) -> Bools:
        return self.membership <= self.membership.max(initial=0) - self.unassigned


def stored_partition(graph: Graph) -> Assignment | None:
    """The partition that a file was saved with, by Coterie or by Gephi."""
    name = named(graph.node_attributes, *STORED_PARTITIONS)
    if name is None or not present(plain_values(graph.node_attributes[name])).any():
        return None
    return partition_from_attribute(graph, name)


def partition_from_attribute(graph: Graph, name: str) -> Assignment:
    """Its values name the communities, except the numbers of a partition that was stored."""
    name = attribute_named(graph, name)
    numbers_are_names = not named([name], *STORED_PARTITIONS)
    return _assignment(graph, graph.node_attributes, name, numbers_are_names=numbers_are_names)


def attribute_named(graph: Graph, wanted: str) -> str:
    """Its name as the graph spells it."""
    name = named(graph.node_attributes, wanted)
    if name is None:
        raise CoterieError(f"The nodes have no attribute {shown(wanted)}. {attribute_choices(graph)}")
    return name


def read_partition(graph: Graph, path: Path, name: str | None = None, *, in_part: bool = False) -> Assignment:
    """`name` picks a table's column. With `in_part`, the file may cover only a few of the nodes."""
    with naming(path):
        source = Source(path)
        if _is_pajek(source):
            values, notes = finish(read_clusters(source, graph.without_slices))
            values = values if graph.slices is None else values.take(graph.slices.node_of_copy)
            found = _assignment(graph, {COMMUNITY: values}, COMMUNITY)
        elif graph.slices is not None:
            found, notes = _of_copies(graph, source, name, in_part)
        else:
            match = finish(match_table(graph, source))
            columns, notes = match.columns(), [*match.table.notes, *match.notes(path.name)]
            name = _chosen_column(match, list(columns), name)
            _check_coverage(graph, match.rows, in_part)
            found = _assignment(graph, columns, name)
    return replace(found, notes=(*source.notes, *notes, *found.notes))


def _of_copies(graph: Graph, source: Source, name: str | None, in_part: bool) -> tuple[Assignment, list[str]]:
    """From a row for each node and slice; or for each node, which then has one community throughout."""
    assert graph.slices is not None
    slices, match = graph.slices, finish(match_table(graph.without_slices, source))
    others = [each for each in match.table.names if each not in (match.key, match.table.row_numbers)]
    notes = [*match.table.notes, *match.notes(source.name)]
    # Where each node has one row, a column such as "year" tells of the node.
    synonyms = ("layer", "time", slices.slicing.column) if len(match.ids.unique()) < len(match.ids) else ()
    if column := named(others, "slice", *synonyms):
        others.remove(column)
        match = _by_slice(match, slices, column, notes)
    else:
        match = replace(match, rows=match.rows.take(slices.node_of_copy))
    name = _chosen_column(match, others, name)
    _check_coverage(graph, match.rows, in_part)
    return _assignment(graph, match.columns(), name), notes


def _by_slice(match: NodeMatch, slices: Slices, column: str, notes: list[str]) -> NodeMatch:
    """Its rows are those of the copies. A slice goes by its value, or else by its label."""
    cells = trimmed(as_text(match.table.columns[column])).cast(TEXT)
    values = slices.written.cast(TEXT)
    indices = pc.coalesce(
        pc.index_in(cells, values),
        pc.index_in(pc.replace_substring_regex(cells, r"\.0+$", ""), values),
        pc.index_in(cells, pa.array(slices.labels, TEXT)),
    )
    if unknown := cells.filter(indices.is_null()).drop_null().unique():
        if indices.null_count == len(indices):
            raise FileProblem(f"Its slices are {listed(unknown)}, and the graph's are {listed(values)}.")
        notes.append(f"Skipped the rows of slices that the graph lacks: {listed(unknown)}.")
    keys = pc.add(
        pc.multiply(indices.cast(pa.int64()), slices.node_count), pc.index_in(match.ids, match.names)
    )
    wanted = slices.slice_of_copy.astype(np.int64) * slices.node_count + slices.node_of_copy
    return replace(
        match,
        ids=pc.binary_join_element_wise(match.ids.cast(TEXT), cells, pa.scalar(" in ", TEXT)),
        rows=pc.index_in(pa.array(wanted), keys, skip_nulls=True),
    )


def _chosen_column(match: NodeMatch, names: list[str], wanted: str | None) -> str:
    if not names:
        raise FileProblem("The table has no column of communities.")
    name = _community_column(match, names) if wanted is None else match.table.find(wanted)
    if name == match.key:
        raise FileProblem(f"The column {shown(name)} holds the nodes, not their communities.")
    _check_one_each(match, name)
    return name


def partition_by_name(
    graph: Graph, names: Sequence[Hashable], other: Assignment, *, in_part: bool = False
) -> Assignment:
    """Another graph's partition, whose nodes have these `names`, for the nodes that the two share."""
    by_node = graph.slices is not None and not isinstance(names, CopyNames)
    ours = text_names((graph.without_slices if by_node else graph).names)
    rows = pc.index_in(ours, spelt_as(text_names(names), ours))
    if by_node and graph.slices is not None:
        rows = rows.take(graph.slices.node_of_copy)
    _check_coverage(graph, rows, in_part)
    numbers = pa.array(other.membership).take(rows)
    used = sorted(numbers.drop_null().unique().to_pylist())
    return replace(
        _assignment(graph, {COMMUNITY: numbers}, COMMUNITY),
        names={new: other.names[old] for new, old in enumerate(used) if old in other.names},
        colours={new: other.colours[old] for new, old in enumerate(used) if old in other.colours},
    )


def _check_coverage(graph: Graph, rows: pa.Array, in_part: bool) -> None:
    """A file that was made for another graph must not pass for a partition of this one."""
    if rows.null_count > (graph.node_count - 1 if in_part else graph.node_count / 2):
        absent = text_names(graph.names).filter(~present(rows))
        raise FileProblem(
            f"The file covers only {len(rows) - len(absent):,} of the {graph.node_count:,} nodes, and lacks "
            f"{listed(absent)}. Check that it belongs to this graph."
        )


def _is_pajek(source: Source) -> bool:
    if source.is_binary:
        return False
    if re.search(r"(?im)^\s*\*(vertices|partition)\b", source.head_text):
        return True
    # Infomap also calls its table of nodes .clu.
    return source.name.lower().endswith(".clu") and not re.search(r"(?m)^\d+[ \t]+\S", source.head_text)


def attribute_choices(graph: Graph) -> str:
    attributes = graph.node_attributes
    return f"The node attributes are {listed(attributes, 20)}." if attributes else "The nodes have none."


def _community_column(match: NodeMatch, names: list[str]) -> str:
    if name := named(names, *_LIKELY_COLUMNS):
        return name
    names = [name for name in names if not named([name], "label", "name")] or names
    if len(names) == 1 or match.table.headings is None:
        return names[0]
    raise FileProblem(
        f"It is not clear which column holds the communities: {listed(names, 12)}. Call it 'community', "
        "or add the file as a node table and choose the attribute.",
        hint="That is --nodes FILE --partition COLUMN.",
    )


def _check_one_each(match: NodeMatch, name: str) -> None:
    values = as_text(plain_values(match.table.columns[name])).fill_null("")
    firsts = values.take(pc.index_in(match.ids, match.ids, skip_nulls=True))
    conflicts = flags(pc.not_equal(values, firsts))
    if conflicts.any():
        row = int(conflicts.argmax())
        raise FileProblem(
            f"The node {shown(match.ids[row])} is in two communities. A score needs each node in just one.",
            int(match.table.lines[row]),
        )


def _assignment(
    graph: Graph, columns: Mapping[str, pa.Array], name: str, *, numbers_are_names: bool = False
) -> Assignment:
    values = plain_values(columns[name])
    categories = categories_of(name, values)
    membership, distinct = categories.codes, categories.values
    if not distinct:
        raise CoterieError(f"No node has a value for {shown(name)}, so it cannot be a partition.")
    names = dict(enumerate(distinct)) if values.type == TEXT or numbers_are_names else {}
    colours = {}
    if named([name], *STORED_PARTITIONS):
        names |= _shared(membership, columns, COMMUNITY_NAME)
        shades = _shared(membership, columns, COLOUR)
        # One colour for all is a default, not a choice.
        if len(shades) == len(distinct) and len(set(shades.values())) >= min(2, len(distinct)):
            hexadecimal = {key: text for key, text in shades.items() if re.fullmatch("#[0-9a-fA-F]{6}", text)}
            colours = {community: int(text[1:], 16) for community, text in hexadecimal.items()}
    alone = np.flatnonzero(membership < 0)
    membership[alone] = len(distinct) + np.arange(len(alone))
    notes = []
    if len(alone):
        notes.append(
            f"{counted(len(alone), 'node')} had no community, and each counts as a community of its own: "
            f"{listed(graph.names[node] for node in alone[:9].tolist())}."
        )
    return Assignment(membership, names, colours, tuple(notes), len(alone))


def _shared(membership: Int32s, columns: Mapping[str, pa.Array], attribute: str) -> dict[int, str]:
    """The value of an attribute in each community whose members all agree on it."""
    name = named(columns, attribute)
    if name is None:
        return {}
    table = pa.table({"community": membership, "value": as_text(columns[name]).fill_null("")})
    ranges = table.group_by("community", use_threads=False).aggregate([("value", "min"), ("value", "max")])
    return {
        row["community"]: row["value_min"]
        for row in ranges.to_pylist()
        if row["community"] >= 0 and row["value_min"] == row["value_max"] != ""
    }
