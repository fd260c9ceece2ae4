import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from guiapp.detection.registry import LEIDEN
from guiapp.graph.filters import Filters
from guiapp.graph.graph import Graph
from guiapp.graph.scoring import Scoring
from guiapp.graph.subset import select
from guiapp.layout.kinds import LayoutKind
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish
from guiapp.session import by_hand
from guiapp.session.undo_command import Placement
from tests.session.sessions import SESSIONS, play, settle, working_on
from tests.strategies import multigraphs

FILTERS = st.builds(
    Filters,
    st.just("kind"),
    st.sampled_from([("0", "1", "2"), ("0", "1")]),
    st.booleans(),
    st.sampled_from([0, 0.25, 1]),
    st.integers(0, 2),
    st.integers(0, 3),
    st.booleans(),
)


@given(multigraphs(), FILTERS)
def test_filters_agree_with_networkx(source, filters):
    nx.set_node_attributes(source, {node: node % 3 for node in source}, "kind")
    graph = Graph.from_networkx(source)
    left = (
        graph.to_networkx(directed=False).subgraph(n for n in source if str(n % 3) in filters.values).copy()
    )
    left.remove_edges_from([(a, b) for a, b, w in left.edges(data="weight") if w < filters.least_weight])
    loops = list(nx.selfloop_edges(left, data=True))
    left.remove_edges_from(loops)
    left.remove_nodes_from([node for node, degree in left.degree if degree < filters.least_degree])
    left = nx.k_core(left, filters.core) if left else left
    if not left:
        with pytest.raises(CoterieError, match="No node passes"):
            finish(select(graph, filters))
        return
    if filters.largest_component:
        left = left.subgraph(
            max(nx.connected_components(left), key=lambda each: (len(each), -min(each)))
        ).copy()
    left.add_edges_from(loop for loop in loops if loop[0] in left and not filters.no_loops)
    assert nx.utils.graphs_equal(finish(select(graph, filters)).cut(graph).to_networkx(directed=False), left)


def groups(document):
    return sorted(map(sorted, nx.utils.groups(dict(enumerate(document.partition.membership))).values()))


@pytest.fixture
def workspace():
    with working_on(
        nx.disjoint_union_all([nx.barbell_graph(4, 0), *[nx.path_graph(3)] * 2]), Scoring()
    ) as opened:
        yield opened


def set_filters(workspace, **filters):
    workspace.set_filters(Filters(**filters))
    settle(workspace)


def test_nodes_come_back_to_their_places_and_communities(workspace):
    document = workspace.document
    before, places = groups(document), document.positions
    set_filters(workspace, largest_component=True)
    assert np.array_equal(document.positions, places[:8])
    set_filters(workspace)
    assert groups(document) == before
    assert np.array_equal(document.positions, places)


def test_a_community_made_under_a_filter_does_not_swallow_one_set_aside(workspace):
    document = workspace.document
    set_filters(workspace, largest_component=True)
    by_hand.assign(document, np.array([0]), document.unused_community())
    set_filters(workspace)
    assert groups(document) == [[0], [1, 2, 3], [4, 5, 6, 7], [8, 9, 10], [11, 12, 13]]


def test_nodes_that_a_run_never_saw_come_back_by_component(workspace):
    set_filters(workspace, largest_component=True)
    workspace.runs.run(LEIDEN)
    settle(workspace)
    set_filters(workspace)
    assert groups(workspace.document) == [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10], [11, 12, 13]]
    assert (
        "carried over from the graph filtered to largest component" in workspace.document.state.history.source
    )


def test_pins_come_back_with_their_nodes(workspace):
    by_hand.toggle_pins(workspace.document, np.array([1, 12]))
    set_filters(workspace, largest_component=True)
    assert workspace.document.state.pins.tolist() == [1]
    set_filters(workspace)
    assert workspace.document.state.pins.tolist() == [1, 12]


def test_a_filter_switched_on_and_off_gives_back_every_timeline_with_the_edits_made_under_it(workspace):
    document = workspace.document
    workspace.runs.run(LEIDEN)
    settle(workspace)
    before = document.state.histories
    set_filters(workspace, core=2)
    by_hand.assign(document, np.array([0]), document.unused_community())
    document.rename(int(document.partition.membership[7]), "Right")
    set_filters(workspace, least_degree=2)
    set_filters(workspace)
    assert document.state.histories[0].segments == before[0].segments
    assert document.state.history.segments[:-1] == before[1].segments
    assert groups(document) == [[0], [1, 2, 3], [4, 5, 6, 7], [8, 9, 10], [11, 12, 13]]
    assert document.styles.name(int(document.partition.membership[7])) == "Right"


@pytest.mark.parametrize("renames", [False, True])
def test_a_run_made_under_a_filter_gets_its_timeline_back_with_the_filter(workspace, renames):
    set_filters(workspace, core=3)
    workspace.runs.run(LEIDEN)
    settle(workspace)
    before = workspace.document.state.history.segments
    set_filters(workspace)
    if renames:
        workspace.document.rename(int(workspace.document.partition.membership[0]), "Ours")
    set_filters(workspace, core=3)
    assert workspace.document.state.history.segments == before
    assert ("Ours" in workspace.document.styles.names.values()) == renames


@given(multigraphs(), SESSIONS)
def test_changing_the_filters_changes_no_nodes_community_and_no_place_that_was_fixed(source, session):
    def seen(document):
        state = document.state
        places = workspace.layouts.snapshot().positions_in_whole
        membership = state.membership_in_whole(state.history, document.partition.membership)
        return membership, places[state.marks_in_whole.fixed].tolist()

    with working_on(source, Scoring()) as workspace:
        workspace.layouts.toggle_fixed(np.array([0]))
        for index, _ in enumerate(play(workspace, session)):
            membership, places = seen(workspace.document)
            set_filters(workspace, **[{"least_degree": 2}, {}, {"largest_component": True}][index % 3])
            after, after_places = seen(workspace.document)
            both = (membership >= 0) & (after >= 0)
            assert (after[both].tolist(), after_places) == (membership[both].tolist(), places)


def test_nodes_placed_by_hand_keep_their_places_through_a_layout_under_a_filter(workspace):
    document = workspace.document
    workspace.layouts.toggle_fixed(np.array([9]))
    hidden = document.positions[9].tolist()
    set_filters(workspace, core=3)
    workspace.layouts.lay_out(LayoutKind.LINLOG)
    settle(workspace)
    by_hand.move(document, Placement(np.array([1, 2]), np.array([[40.0, 41.0], [-7.0, 8.0]])))
    workspace.layouts.toggle_fixed(np.array([1]))
    set_filters(workspace)
    assert document.positions[[1, 2, 9]].tolist() == [[40, 41], [-7, 8], hidden]
    assert (document.state.fixed.tolist(), np.isfinite(document.positions).all()) == ([1, 9], True)


def test_a_joined_table_that_changes_a_filters_attribute_changes_what_it_leaves(workspace, tmp_path):
    for name, kept in (("first.csv", 8), ("second.csv", 11)):
        (tmp_path / name).write_text(
            "id,side\n" + "".join(f"{n},{'in' if n < kept else 'out'}\n" for n in range(14))
        )
        workspace.join_nodes(tmp_path / name)
        settle(workspace)
        set_filters(workspace, attribute="side", values=("in",))
        assert workspace.document.graph.node_count == kept
