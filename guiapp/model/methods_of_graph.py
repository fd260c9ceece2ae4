"""The sentences of a methods paragraph that say how the graph was read, edited, sliced and filtered."""

from msgspec import structs

from guiapp.graph.filters import Filters
from guiapp.graph.graph import Graph
from guiapp.graph.provenance import (
    Adjustment,
    Drawn,
    Filtered,
    Generated,
    Projected,
    Read,
    Reweighed,
    Sliced,
    Stacked,
    describe_edits,
    edits_in,
)
from guiapp.model.state import State
from guiapp.runtime.text import counted


def describe_graph(state: State) -> list[str]:
    def size(graph: Graph) -> str:
        loops = f" (including {counted(graph.self_loop_count, 'self-loop')})" if graph.self_loop_count else ""
        edges = graph.counted_edges(directed=state.scoring.directed)
        return f"{counted(graph.node_count, 'node')} and {edges}{loops}"

    def listed(filters: Filters) -> str:
        return ", then ".join(filters.describe(in_full=True))

    whole = state.whole.without_slices
    name = " ".join(whole.title.split())
    sentences = [f"The network ({name}) has {size(whole)}." if name else f"The network has {size(whole)}."]
    # Missing weights count only for the column that is the weight now.
    adjustments: dict[Adjustment, int] = {}
    subject = "The two-mode graph" if any(isinstance(each, Projected) for each in whole.provenance) else "It"
    weights = [each.column for each in whole.provenance if isinstance(each, Reweighed)]
    for step in whole.provenance:
        if isinstance(step, Read):
            adjustments |= step.adjustments
            if step.reading is not None and step.reading.shape is not None:
                reading = structs.replace(step.reading, weight=weights[-1]) if weights else step.reading
                sentences.append(reading.describe())
        elif isinstance(step, Reweighed):
            adjustments.pop(Adjustment.MISSING_WEIGHTS, None)
            adjustments |= {Adjustment.MISSING_WEIGHTS: step.missing} if step.missing else {}
        elif isinstance(step, Filtered):
            before = f"{counted(step.nodes, 'node')} and {counted(step.edges, 'edge')}"
            sentences.append(f"{subject} had {before} before filtering ({listed(step.filters)}).")
        elif isinstance(step, Generated):
            sentences.append(step.describe())
        elif isinstance(step, Stacked):
            sources = counted(len(step.slices), "file" if step.files else "graph")
            sentences.append(f"It joins {sources}, whose nodes were matched by name.")
        elif isinstance(step, Projected):
            sentences.insert(1, step.describe())
            subject = "The projection"
    sentences += [adjustment.describe(count) for adjustment, count in adjustments.items()]
    if (edits := edits_in(whole.provenance)) and is_drawn(state):
        sentences.append(f"It was drawn in Coterie {edits[-1].version}, in {describe_edits(edits)}.")
    elif edits:
        sentences.append(
            f"That is after {describe_edits(edits)} in Coterie {edits[-1].version}, "
            "which the original data do not hold."
        )
    sentences += [_describe_slicing(each) for each in state.whole.provenance if isinstance(each, Sliced)]
    if state.filters and (slices := state.graph.slices) is not None:
        left = f"{counted(len(slices.present), 'node')} in {slices.counted}"
        sentences.append(f"Filtering each {slices.slicing.noun} ({listed(state.filters)}) left {left}.")
    elif state.filters:
        sentences.append(f"Filtering ({listed(state.filters)}) left {size(state.graph)}.")
    if state.filters.least_weight > 0 and len(state.whole.rows.ends) > state.whole.edge_count:
        sentences.append(
            "That least weight applied to the sum of all that joined two nodes, in either direction, "
            "and not to each listed edge."
        )
    if state.filter_state is not None and state.filter_state.by_former_weight:
        sentences.append("The weight in that filter was another column, which was the weight at the time.")
    return sentences


def _describe_slicing(step: Sliced) -> str:
    slicing, noun = step.slicing, step.slicing.noun
    start = "" if slicing.every is None else " from the earliest time"
    sentences = [f"It was {slicing.describe()}{start}, which gave {counted(step.count, noun)}."]
    if step.skipped:
        sentences.append(f"That is without {counted(step.skipped, 'interval')} that had no edges.")
    if step.untimed:
        sentences.append(f"For want of a value there, {counted(step.untimed, 'edge')} had no part.")
    if step.only is not None:
        sentences.append(f"The counts above and all that follows are for the {noun} '{step.only}' alone.")
    else:
        coupled = "all its copies were" if slicing.layers else "its copies in consecutive slices were"
        sentences.append(f"A node had a copy in each {noun} in which it had an edge, and {coupled} coupled.")
    return " ".join(sentences)


def is_drawn(state: State) -> bool:
    return any(isinstance(step, Drawn) for step in state.whole.provenance)
