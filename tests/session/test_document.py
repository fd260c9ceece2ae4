import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guiapp.graph.scoring import Scoring
from guiapp.model.curve import score_curve
from tests.quality.references import FORMS, scored_graphs
from tests.session.sessions import SESSIONS, SESSIONS_WITH_OBJECTIVES, play, true_score, working_on
from tests.strategies import SCORINGS, multigraphs, reference_q


def true_q(source, state, membership):
    """networkx's Q, on the nodes and pairs of the source that the filters leave."""
    names = state.graph.names
    pairs = {frozenset(names[end] for end in pair) for pair in state.graph.edges.tolist()}
    kept = type(source)()
    kept.add_nodes_from(names)
    kept.add_edges_from(edge for edge in source.edges(data=True) if frozenset(edge[:2]) in pairs)
    return reference_q(kept, membership, state.scoring)


@settings(max_examples=120)
@given(multigraphs(), SCORINGS, SESSIONS)
def test_q_is_networkxs_after_any_work(source, scoring, session):
    with working_on(source, scoring) as workspace:
        document = workspace.document
        for _ in play(workspace, session):
            state, membership = document.state, document.partition.membership
            assert membership.tolist() == state.history.membership_at(document.cursor).tolist()
            if document.score is not None:
                assert document.score == pytest.approx(true_q(source, state, membership), abs=1e-9)


@given(multigraphs(), SCORINGS, SESSIONS)
def test_the_curve_has_the_q_of_every_position(source, scoring, session):
    with working_on(source, scoring) as workspace:
        list(play(workspace, session))
        state = workspace.document.state
        if state.network.total > 0:
            history, positions = state.history, np.arange(state.history.end + 1)
            expected = [true_q(source, state, history.membership_at(each)) for each in positions.tolist()]
            assert score_curve(history, state.objective, positions) == pytest.approx(expected, abs=1e-9)
            assert (np.diff(history.time_axis.time_of(positions)) > 0).all()


@settings(max_examples=80)
@given(st.sampled_from(FORMS).flatmap(scored_graphs), SESSIONS_WITH_OBJECTIVES)
def test_the_score_and_its_curve_are_true_under_every_objective(scored, session):
    with working_on(*scored) as workspace:
        document = workspace.document
        for _ in play(workspace, session):
            state = document.state
            if document.score is not None:
                expected = pytest.approx(true_score(state, document.partition.membership), abs=1e-4)
                assert document.score == expected
                assert score_curve(state.history, state.objective, np.array([document.cursor]))[0] == expected


@given(multigraphs(), SCORINGS, SESSIONS)
def test_undoing_everything_restores_the_start(source, scoring, session):
    with working_on(source, scoring) as workspace:
        document = workspace.document
        state, positions = document.state, document.positions.copy()
        list(play(workspace, session))
        document.undo_stack.setIndex(0)
        assert document.state is state
        assert np.array_equal(document.positions, positions)


@given(multigraphs(), SCORINGS, SESSIONS)
def test_no_run_or_edit_overwrites_a_kept_result(source, scoring, session):
    with working_on(source, scoring) as workspace:
        document = workspace.document

        def results():
            return [each.result.tolist() for each in document.state.histories]

        before, was_at_end = results(), True
        for name in play(workspace, session):
            if name in ("run", "nest", "resume") or (
                name in ("drag", "merge", "subdivide") and not was_at_end
            ):
                assert results()[: len(before)] == before
            before, was_at_end = results(), document.cursor == document.state.history.end


def test_default_names_come_from_leading_members():
    with working_on(nx.les_miserables_graph(), Scoring()) as workspace:
        document = workspace.document
        community = int(document.partition.membership[document.graph.index_of("Valjean")])
        assert document.styles.name(community) == "Valjean’s group"
        document.seek(5)
        for each in document.partition.communities.tolist():
            member = document.styles.name(each).removesuffix("’s group")
            assert document.partition.membership[document.graph.index_of(member)] == each
