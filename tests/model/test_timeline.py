import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from guiapp.detection.best_move import best_move
from guiapp.detection.registry import LEIDEN, LOUVAIN
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Partition
from guiapp.graph.quotient import QuotientGraph
from guiapp.graph.scoring import Scoring
from guiapp.model.beats import Beat
from guiapp.model.narration import narrate
from guiapp.model.operations.detect import detect
from guiapp.model.state import State
from guiapp.model.timeline import Event
from guiapp.model.visit import Visit
from guiapp.quality.modularity import Modularity
from guiapp.runtime.work import finish
from tests.strategies import SCORINGS, multigraphs, reference_q

RECORDED = st.sampled_from([LOUVAIN, LEIDEN])


def run_on(graph, scoring, seed, method=LOUVAIN):
    return finish(detect(State(graph=graph, scoring=scoring, seed=seed), method))


def steps(state):
    history = state.history
    for position in range(1, history.end + 1):
        partition = Partition.of(state.network, history.membership_at(position))
        visit = Visit.at(history, Beat(position), partition, state.objective)
        yield position, history.moment_at(position)[1], visit


@given(multigraphs(most_nodes=10), SCORINGS, RECORDED)
def test_each_visit_is_scored_as_from_scratch_and_takes_its_best_choice(source, scoring, method):
    state = run_on(Graph.from_networkx(source), scoring, 0, method)
    for position, moment, visit in steps(state):
        before = state.history.membership_at(position - 1)
        assert narrate(state, Beat(position), visit).sentence
        if moment.event is not Event.MOVE:
            assert before.tolist() == state.history.membership_at(position).tolist()
        if visit is None:
            continue
        move_gains, q_before = visit.move_gains, reference_q(source, before, scoring)
        assert set(before[move_gains.nodes]) == {visit.source}
        for community in move_gains.linked:
            before[move_gains.nodes] = community
            change = reference_q(source, before, scoring) - q_before
            assert move_gains.changes[community] == pytest.approx(change, abs=1e-9)
        if not state.history.runs[0].trace.levels[moment.level].splits:
            assert move_gains.changes[visit.target] >= move_gains.changes[move_gains.linked].max() - 1e-8


def test_every_pass_visits_every_node_once():
    state = run_on(Graph.from_networkx(nx.karate_club_graph()), Scoring(), 0)
    visits = [moment for _, moment, visit in steps(state) if visit and moment.level == 0]
    passes = nx.utils.groups({index: moment.pass_number for index, moment in enumerate(visits)})
    assert len(passes) > 2
    assert all(sorted(visits[at].aggregate for at in each) == list(range(34)) for each in passes.values())
    assert {visits[at].event for at in passes[max(passes)]} == {Event.STAY}


def test_leiden_refines_before_it_collapses():
    state = run_on(Graph.from_networkx(nx.les_miserables_graph()), Scoring(), 0, LEIDEN)
    events = [moment.event for _, moment, _ in steps(state)]
    position = events.index(Event.REFINE) + 1
    assert events[position] is Event.COLLAPSE
    run, moment = state.history.moment_at(position)
    pieces, membership = run.timeline.pieces(moment), state.history.membership_at(position)
    assert len(set(zip(pieces, membership, strict=True))) == len(set(pieces)) > len(set(membership))


@given(multigraphs(), st.randoms(use_true_random=False))
def test_a_collapsed_graph_has_the_same_q(source, random):
    graph = Graph.from_networkx(source)
    network, labels = ScoredNetwork.of(graph, Scoring()), np.array([random.randrange(5) for _ in source])
    groups = QuotientGraph.of(network, labels, graph.ranking)
    alone = Partition.of(groups.network, np.arange(len(groups.counts)))
    assert Modularity(alone.network).score(alone) == pytest.approx(
        reference_q(source, labels, Scoring()), abs=1e-9
    )
    assert groups.lie_within(labels)


@given(multigraphs(most_nodes=9), SCORINGS, st.randoms(use_true_random=False), st.booleans())
def test_the_suggested_move_is_the_best_of_all(source, scoring, random, may_found):
    membership = np.array([random.randrange(3) for _ in source])
    partition = Partition.of(ScoredNetwork.of(Graph.from_networkx(source), scoring), membership)
    free, before = np.arange(1, len(source)), reference_q(source, membership, scoring)

    def gain(node, target):
        return (
            reference_q(source, np.where(np.arange(len(source)) == node, target, membership), scoring)
            - before
        )

    best = max(gain(node, target) for node in free for target in [*set(membership), *[7] * may_found])
    found = finish(
        best_move(
            partition, Modularity(partition.network, scoring.resolution), free, 7 if may_found else None
        )
    )
    assert (0 if found is None else gain(found.node, found.target)) == pytest.approx(best, abs=1e-9)
    assert (0 if found is None else found.gain) == pytest.approx(best, abs=1e-9)
