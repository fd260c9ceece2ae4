"""Finding the nodes of a sliced graph, each once, in whichever slices it is."""

import numpy as np

from guiapp.graph.graph import Graph
from guiapp.model.tables.search import Matches, SearchHit, search
from guiapp.runtime.work import Job


def search_slices(graph: Graph, text: str, most: int, index: int) -> Job[Matches]:
    """Each hit is its node's copy in the slice `index`, or else in the nearest slice, which it then names."""
    slices = graph.slices
    assert slices is not None
    found = yield from search(graph.without_slices, text, most, among=slices.present)
    hits = []
    for node, reason in found.best:
        copies = np.flatnonzero(slices.node_of_copy == node)
        copy = int(copies[np.abs(slices.slice_of_copy[copies] - index).argmin()])
        elsewhere = "" if (place := slices.slice_of_copy[copy]) == index else f"in {slices.labels[place]}"
        hits.append(SearchHit(copy, " · ".join(filter(None, (reason, elsewhere)))))
    return Matches(hits, slices.copies_of(found.nodes))
