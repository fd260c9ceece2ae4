"""Sentences about nodes and moves."""

from guiapp.drawing.palette import Styles
from guiapp.graph.graph import Graph
from guiapp.model.move_gains import MoveGains
from guiapp.runtime.arrays import Integers
from guiapp.runtime.text import counted, one_line


def describe_nodes(graph: Graph, nodes: Integers, *, capital: bool = False) -> str:
    if len(nodes) != 1:
        return counted(len(nodes), "node")
    return node_called(one_line(graph.label(int(nodes[0])), 40), capital=capital)


def node_called(label: str, *, capital: bool = True) -> str:
    """A bare number would not read as a name."""
    return f"{'Node' if capital else 'node'} {label}" if label.isdigit() or len(label) < 3 else label


def explain_move(graph: Graph, styles: Styles, move_gains: MoveGains, target: int) -> str:
    """Both parts of a move's gain: what the nodes give up at home, and what they find at the target."""
    move, objective = move_gains.move, move_gains.objective
    who = describe_nodes(graph, move.nodes, capital=True) + (" has" if len(move.nodes) == 1 else " have")
    sides = [each for each in (move.home, target) if each is not None and move.others_in(each) > 0]
    result = objective.describe_change(move_gains.changes[target])
    if not sides:
        return f"These nodes would form a community of their own: {result}."
    ties = objective.compare_ties(move, {each: styles.name(each) for each in sides})
    return f"{who} {ties}{'' if target in sides else '. Leaving'}: {result}."
