"""Which side of a two-mode graph a new node is on. Without one, it would turn the graph into one mode."""

from dataclasses import replace

import numpy as np

from guiapp.graph.editing.cells import with_cells
from guiapp.graph.editing.lookup import find_nodes
from guiapp.graph.edits import AddEdges, AddNodes, GraphEdit
from guiapp.graph.graph import SIDE_ATTRIBUTES, Graph
from guiapp.graph.provenance import Edited
from guiapp.graph.remapping import ABSENT, Remapping
from guiapp.runtime.text import one_line


def with_sides_for_new_nodes(
    before: Graph, after: Graph, remapping: Remapping, edit: GraphEdit, notes: list[str]
) -> Graph:
    """A node that was added by hand goes opposite its first neighbour."""
    if not isinstance(edit, AddNodes | AddEdges) or before.sides is None:
        return after
    sides = remapping.values(before.sides.astype(np.int8))
    steps = (each.edit for each in before.provenance if isinstance(each, Edited))
    drawn = find_nodes(before, [name for each in steps if isinstance(each, AddNodes) for name in each.names])
    drawn = drawn[drawn != ABSENT]
    lone = remapping.nodes(drawn[before.degrees[drawn] == 0])
    sides[lone[after.degrees[lone] > 0]] = ABSENT
    undecided = np.flatnonzero(sides == ABSENT)
    while len(waiting := undecided[sides[undecided] == ABSENT]):
        slots, owners = after.adjacency.slots_of(waiting)
        opposite = sides[after.adjacency.neighbours[slots]]
        if (is_known := opposite != ABSENT).any():
            sides[owners[is_known]] = 1 - opposite[is_known]
        else:
            sides[waiting[0]] = sides[waiting[after.degrees[waiting] == 0]] = 0
    examples = np.array([before.sides.argmin(), before.sides.argmax()])
    columns = dict(after.node_attributes)
    for name, column in before.node_attributes.items():
        if name.lower() in SIDE_ATTRIBUTES:
            columns[name] = with_cells(columns[name], undecided, column.take(examples[sides[undecided]]))
            if isinstance(edit, AddNodes):
                value = one_line(str(column[int(examples[0])].as_py()), 40)
                notes.append(f"A new node's {name} is '{value}' until its first edge decides it.")
    return replace(after, node_attributes=columns)
