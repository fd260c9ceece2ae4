"""Sentences about nodes and moves."""

import numpy as np

from guiapp.drawing.palette import Styles
from guiapp.graph.graph import Graph
from guiapp.graph.slices import Slices
from guiapp.model.move_gains import MoveGains
from guiapp.runtime.arrays import Integers
from guiapp.runtime.text import counted, one_line


def describe_nodes(graph: Graph, nodes: Integers, *, capital: bool = False) -> str:
    if (count := count_nodes(graph, nodes)) != 1:
        return counted(count, "node")
    return node_called(one_line(graph.label(int(nodes[0])), 40), capital=capital)


def count_nodes(graph: Graph, nodes: Integers) -> int:
    """All copies of a node count as one."""
    if graph.slices is None:
        return len(nodes)
    return int(np.count_nonzero(np.bincount(graph.slices.node_of_copy[nodes])))


def node_count_of(graph: Graph) -> int:
    return graph.node_count if graph.slices is None else len(graph.slices.present)


def describe_slices(graph: Graph, copies: Integers) -> str:
    """As in " in book 3" and " in 3 slices". Empty for a graph that has none."""
    if (slices := graph.slices) is None:
        return ""
    held = np.flatnonzero(np.bincount(slices.slice_of_copy[copies]))
    where = (
        one_line(slices.labels[held[0]], 40) if len(held) == 1 else counted(len(held), slices.slicing.noun)
    )
    return f" in {where}"


def node_called(label: str, *, capital: bool = True) -> str:
    """A bare number or a single letter would not read as a name."""
    is_bare = label.lstrip("#-").isdigit() or (len(label) < 2 and label.isascii())
    return f"{'Node' if capital else 'node'} {label}" if is_bare else label


def explain_move(graph: Graph, styles: Styles, move_gains: MoveGains, target: int) -> str:
    """Both parts of a move's gain: what the nodes give up at home, and what they find at the target."""
    move, objective = move_gains.move, move_gains.objective
    who = describe_nodes(graph, move.nodes, capital=True) + (
        " has" if count_nodes(graph, move.nodes) == 1 else " have"
    )
    sides = [each for each in (move.home, target) if each is not None and move.others_in(each) > 0]
    result = objective.describe_change(move_gains.changes[target])
    if not sides:
        return f"These nodes would form a community of their own: {result}."
    ties = objective.compare_ties(move, {each: styles.name(each) for each in sides})
    return f"{who} {ties}{'' if target in sides else '. Leaving'}: {result}."


def describe_reach(slices: Slices, *, onwards: bool) -> str:
    """Of a move by hand."""
    if not onwards:
        return f"in this {slices.slicing.noun}"
    return "from here on" if slices.is_ordered else "in all layers"
