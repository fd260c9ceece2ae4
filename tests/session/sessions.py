"""Random work on a document, with no window."""

import time
from contextlib import contextmanager

import networkx as nx
import numpy as np
from hypothesis import strategies as st
from PySide6.QtCore import QCoreApplication, QEvent

from guiapp.detection.registry import EXACT, LEIDEN, LOUVAIN
from guiapp.detection.sizes.constraint import SizeConstraint
from guiapp.graph.filters import Filters
from guiapp.graph.graph import Graph
from guiapp.graph.slicing.copies import one_slice
from guiapp.model.operations.open import begin
from guiapp.model.state import State
from guiapp.quality.registry import OBJECTIVES
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish
from guiapp.session import by_hand, partition_commands
from guiapp.session.job_runner import wait_for_workers
from guiapp.session.loaded_document import prepare
from guiapp.session.workspace import Workspace
from tests.quality.references import REFERENCES

_MOST_NODES_BY_HAND = 250


def true_score(state, membership):
    """networkx's Q, or a formula written the plain way. That is too slow for a large graph, whose other
    scores are at least worked out afresh, without the totals that moves hand on."""
    graph, scoring = state.graph, state.scoring
    if graph.slices is not None:
        return _true_multislice_score(state, np.asarray(membership))
    source = graph.to_networkx(directed=scoring.directed and graph.has_direction)
    has_sides = scoring.two_mode and graph.sides is not None
    if scoring.objective == "modularity" and not (has_sides or graph.is_signed):
        return nx.community.modularity(
            source,
            nx.utils.groups(dict(zip(graph.names, membership, strict=True))).values(),
            weight="weight" if scoring.weighted else None,
            resolution=scoring.resolution,
        )
    # Once repeats are added up, `source` may no longer show that its weights are signs.
    if graph.node_count > _MOST_NODES_BY_HAND or (graph.is_signed and graph.weights.min() >= 0):
        return state.objective.score_membership(membership)
    numbered, number_of = type(source)(), {name: node for node, name in enumerate(graph.names)}
    numbered.add_nodes_from(range(graph.node_count))
    numbered.add_edges_from((number_of[a], number_of[b], data) for a, b, data in source.edges(data=True))
    if has_sides:
        nx.set_node_attributes(numbered, dict(enumerate(graph.sides.tolist())), "bipartite")
    return REFERENCES[scoring.objective](numbered, scoring, np.asarray(membership))


def _true_multislice_score(state, membership):
    slices, omega = state.graph.slices, state.objective.coupling
    firsts, seconds = membership[slices.couplings.pairs.T]
    above, below = omega * np.count_nonzero(firsts == seconds), omega * len(firsts)
    for index in range(len(slices)):
        alone = State(graph=one_slice(state.graph, index), scoring=state.scoring.with_objective("modularity"))
        above += alone.network.total * true_score(alone, membership[slices.copies_in(index)])
        below += alone.network.total
    return above / below


def settle(workspace):
    deadline = time.monotonic() + 60
    while workspace.jobs.running:
        assert time.monotonic() < deadline
        QCoreApplication.processEvents()
        time.sleep(0.0003)
    workspace.playback.pause()


@contextmanager
def working_on(source, scoring):
    graph = source if isinstance(source, Graph) else Graph.from_networkx(source)
    places = np.random.default_rng(0).random((graph.node_count, 2))
    workspace, errors = Workspace(finish(prepare(begin(graph.placed(places), scoring)))), []
    workspace.jobs.failed.connect(errors.append)
    try:
        yield workspace
        assert [error for error in errors if not isinstance(error, CoterieError)] == []
    finally:
        workspace.stop_work()
        wait_for_workers()
        workspace.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def some_nodes(document, random):
    count = document.graph.node_count
    return np.unique(random.integers(count, size=random.integers(1, 4)))


def a_community(document, random):
    return int(random.choice(document.partition.communities))


def drag(workspace, random):
    document = workspace.document
    workspace.drag.begin(some_nodes(document, random))
    workspace.drag.aim(
        a_community(document, random) if random.random() < 0.8 else document.unused_community()
    )
    promised = document.state.objective.score_if_defined(workspace.drag.partition)
    workspace.drag.drop(random.random(2))
    assert promised is None or abs(promised - document.score) < 1e-9 * max(abs(promised), 1)


def run(workspace, random):
    method = (LOUVAIN, LEIDEN, LEIDEN, EXACT)[random.integers(4)]
    workspace.runs.run(method, seed=int(random.integers(3)))


def set_filters(workspace, random):
    flips = (random.random(4) < 0.3).tolist()
    workspace.set_filters(
        Filters(no_loops=flips[0], least_weight=0.2 * flips[1], core=2 * flips[2], largest_component=flips[3])
    )


def a_partition(act):
    return lambda w, r: act(w.document, int(r.integers(len(w.document.state.histories))))


ACTS = {
    "drag": drag,
    "drag again": drag,
    "merge": lambda w, r: by_hand.merge(w.document, [a_community(w.document, r)], a_community(w.document, r)),
    "undo": lambda w, r: w.document.undo_stack.undo(),
    "redo": lambda w, r: w.document.undo_stack.redo(),
    "seek": lambda w, r: w.document.seek(int(r.integers(w.document.state.history.end + 1))),
    "resolution": lambda w, r: w.set_resolution(float(r.choice([0, 0.4, 1, 2.5]))),
    "weights": lambda w, r: w.switch(weighted=not w.scoring.weighted),
    "direction": lambda w, r: w.switch(directed=not w.scoring.directed),
    "run": run,
    "resume": lambda w, r: w.runs.resume(),
    "nest": lambda w, r: w.runs.run(w.runs.method, constraint=SizeConstraint(max_size=4)),
    "level": lambda w, r: by_hand.show_level(
        w.document, (w.document.level.index + 1) % w.document.level.count
    ),
    "subdivide": lambda w, r: w.runs.subdivide(a_community(w.document, r)),
    "pin": lambda w, r: by_hand.toggle_pins(w.document, some_nodes(w.document, r)),
    "rename": lambda w, r: w.document.rename(a_community(w.document, r), "<b>東京</b>"),
    "recolour": lambda w, r: by_hand.recolour(
        w.document, a_community(w.document, r), int(r.integers(1 << 24))
    ),
    "keep": lambda w, r: partition_commands.keep_moment(w.document, w.document.cursor),
    "switch": a_partition(partition_commands.show_partition),
    "delete": a_partition(partition_commands.delete_partition),
    "filter": set_filters,
}
SCORING_ACTS = {
    "objective": lambda w, r: w.choose_objective(str(r.choice(list(OBJECTIVES)))),
    "two modes": lambda w, r: w.switch(two_mode=not w.scoring.two_mode),
}


def _sessions(names):
    return st.lists(st.tuples(st.sampled_from(names), st.integers(0, 999)), min_size=4, max_size=20)


SESSIONS = _sessions(sorted(ACTS))
SESSIONS_WITH_OBJECTIVES = _sessions([*sorted(ACTS), *SCORING_ACTS, "objective", "objective"])


def play(workspace, session):
    """Yields after each act."""
    for name, seed in session:
        (ACTS | SCORING_ACTS)[name](workspace, np.random.default_rng(seed))
        settle(workspace)
        yield name
