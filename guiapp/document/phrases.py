"""Sentences about nodes, moves and the timeline."""

from guiapp.document.history import History
from guiapp.drawing.labels import one_line
from guiapp.drawing.palette import Styles
from guiapp.graph.graph import Graph
from guiapp.graph.partition import Move
from guiapp.runtime.arrays import Integers
from guiapp.runtime.text import counted, format_amount, format_change


def describe_nodes(graph: Graph, nodes: Integers, *, capital: bool = False) -> str:
    if len(nodes) != 1:
        return counted(len(nodes), "node")
    label = one_line(graph.label(int(nodes[0])), 40)
    return f"{'Node' if capital else 'node'} {label}" if label.isdigit() or len(label) < 3 else label


def explain_move(graph: Graph, styles: Styles, move: Move, target: int, resolution: float) -> str:
    """Both parts of a move's gain: what the nodes give up at home, and what they find at the target."""
    network, home = move.origin.network, move.home
    who = describe_nodes(graph, move.nodes, capital=True) + (" has" if len(move.nodes) == 1 else " have")

    def link(community: int) -> str:
        amount = format_amount(move.links[community] * network.total)
        what = f"weight {amount}" if network.weighted else f"{amount} {'edge' if amount == '1' else 'edges'}"
        return f"{what} to {styles.name(community)}"

    def chance(community: int) -> str:
        return format_amount(resolution * move.chance[community] * network.total)

    sides = [each for each in (home, target) if each is not None and move.origin.size_of(each) > 0]
    result = f"Q {format_change(move.changes(resolution)[target])}"
    if not sides:
        return f"These nodes would form a community of their own: {result}."
    links, chances = " and ".join(map(link, sides)), " and ".join(map(chance, sides))
    return f"{who} {links}; chance expects {chances}{'' if target in sides else '. Leaving'}: {result}."


def describe_position(
    graph: Graph, styles: Styles, history: History, position: int, resolution: float
) -> str:
    """What happened last, at a position of the timeline."""
    if position > history.cut:
        return f"Edit {position - history.cut}: {history.edits[position - history.cut - 1].text}."
    if history.run is None:
        return f"{history.name}. Drag nodes to edit the communities, or let Louvain find its own."
    trace = history.run.trace
    if position == len(trace):
        levels = counted(sum(not level.splits for level in trace.levels), "level")
        settings = f" at resolution {trace.resolution:g}" if trace.resolution != resolution else ""
        return (
            f"Louvain made {counted(len(trace), 'move')} in {levels}{settings}. Press Space to replay them."
        )
    if position == 0:
        return "Every node starts alone."
    step = trace.step(position)
    who = describe_nodes(graph, step.nodes)
    if step.splits:
        return f"Last step: {styles.name(step.source)} is not connected, so a piece ({who}) leaves it."
    verb = "joins" if len(step.nodes) == 1 else "join"
    return f"Level {step.level}, pass {step.pass_number}: {who} {verb} {styles.name(step.target)}."
