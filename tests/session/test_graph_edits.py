import gc
import tracemalloc
import weakref

import networkx as nx
import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from guiapp.detection.registry import LEIDEN, LOUVAIN
from guiapp.graph import edits
from guiapp.graph.editing.lookup import edges_between, names_of
from guiapp.graph.filters import EdgeFilter, Filters
from guiapp.graph.graph import Graph
from guiapp.graph.order import canonical_order
from guiapp.graph.provenance import Slicing
from guiapp.graph.scoring import Scoring
from guiapp.model.checks import CheckKind, CheckRecord
from guiapp.model.methods_paragraph import methods_paragraph
from guiapp.model.operations.choose_labels import with_node_labels
from guiapp.model.operations.open import open_file
from guiapp.model.operations.save import store
from guiapp.runtime.work import finish
from guiapp.session import by_hand
from guiapp.session.undo_command import Placement
from guiapp.session.worker_policy import policy
from tests.session.graph_edits import edited_plainly, plain, random_edit, summary
from tests.session.sessions import ACTS, settle, true_score, working_on
from tests.session.test_projects import contents
from tests.strategies import SCORINGS, multigraphs

_BETWEEN = (
    "drag",
    "run",
    "filter",
    "pin",
    "rename",
    "weights",
    "direction",
    "seek",
    "keep",
    "subdivide",
    "level",
)


def karate():
    return working_on(nx.karate_club_graph(), Scoring())


def make(workspace, edit):
    workspace.edits.make(edit)
    settle(workspace)


def by_name(document, values):
    return dict(zip(map(str, document.graph.names), values.tolist(), strict=True))


def undone_part(document):
    state = document.state
    attributes = (state.whole.node_attributes, state.whole.rows.attributes)
    return (
        list(state.whole.names),
        list(state.graph.names),
        [each.tolist() for each in (state.whole.rows.ends, state.whole.rows.weights, state.graph.edges)],
        [{name: (each.type, each.to_pylist()) for name, each in of.items()} for of in attributes],
        [(each.name, each.end, each.result.tolist()) for each in state.histories],
        state.pins.tolist(),
        state.filters,
        len(document.positions),
    )


@settings(max_examples=25, phases=[Phase.generate])
@given(multigraphs(), SCORINGS, st.integers(0, 999))
def test_random_edits_match_networkx_and_are_undone_redone_and_saved(tmp_path_factory, source, scoring, seed):
    random = np.random.default_rng(seed)
    with working_on(nx.relabel_nodes(source, str), scoring) as workspace:
        document, stack = workspace.document, workspace.document.undo_stack
        seen = {0: undone_part(document)}
        for _ in range(10):
            if random.random() < 0.35 and document.graph.node_count:
                ACTS[str(random.choice(_BETWEEN))](workspace, random)
                settle(workspace)
            else:
                whole, index = document.state.whole, stack.index()
                places = by_name(document, document.positions)
                groups, fixed_points = (
                    by_name(document, document.partition.membership),
                    len(document.state.drops),
                )
                make(workspace, random_edit(whole, random))
                if stack.index() > index:
                    graph = document.state.whole
                    expected = edited_plainly(whole, graph.provenance[-1].edit)
                    assert expected is None or summary(plain(graph)) == pytest.approx(summary(expected))
                    assert (np.diff(canonical_order(graph.name_texts)) == 1).all()
                    assert np.array_equal(graph.rows.sorted().ends, graph.rows.ends)
                    now = by_name(document, document.partition.membership)
                    assert all(now[name] == groups[name] for name in now.keys() & groups.keys())
                    now = by_name(document, document.positions)
                    assert fixed_points or all(
                        now[name] == places[name] for name in now.keys() & places.keys()
                    )
            assert np.isfinite(document.positions).all()
            if document.score is not None:
                assert document.score == pytest.approx(
                    true_score(document.state, document.partition.membership)
                )
            seen[stack.index()] = undone_part(document)
        snapshot, path = workspace.layouts.snapshot(), tmp_path_factory.mktemp("edits") / "study.coterie"
        finish(store(snapshot, path, "edges", force=True))
        assert contents(finish(open_file(path))) == contents(snapshot)
        for step in [workspace.edits.undo] * stack.count() + [stack.redo] * stack.count():
            step()
            settle(workspace)
            assert undone_part(document) == seen[stack.index()]


def test_marks_names_and_the_selection_follow_nodes_whose_order_changes():
    with karate() as workspace:
        document = workspace.document
        by_hand.toggle_pins(document, np.array([9, 33]))
        workspace.layouts.toggle_fixed(np.array([2]))
        document.commit("Label", with_node_labels(document.state, [33, 5], shown=False))
        document.rename(int(document.partition.membership[33]), "Officers")
        document.select(np.array([10, 33]))
        make(workspace, edits.RenameNodes(("33",), ("John",)))
        make(workspace, edits.RemoveNodes(("5",)))
        graph, state = document.graph, document.state
        assert names_of(graph, state.pins) == ("9", "John")
        assert names_of(graph, state.fixed) == ("2",)
        assert names_of(graph, document.selection) == ("10", "John")
        assert list(state.label_choices) == ["John"]
        assert document.styles.name(int(document.partition.membership[graph.index_of("John")])) == "Officers"


def test_a_timeline_and_a_check_stay_with_the_graph_that_they_were_made_on():
    with karate() as workspace:
        document, kind = workspace.document, CheckKind.NULL_TEST
        document.keep_check("Test", CheckRecord(document.state.conditions_for(kind, LOUVAIN), None))
        end = document.state.history.end
        make(workspace, edits.SetNodeValues("age", ("3",), (41,)))
        assert document.state.history.end == end > 0
        assert document.state.current_check(kind)
        make(workspace, edits.Reweight(edits.Edges(("0",), ("1",)), (9.0,)))
        assert (document.state.history.end, document.state.current_check(kind)) == (0, None)
        workspace.edits.undo()
        assert document.cursor == end
        assert document.state.current_check(kind)


def test_the_methods_count_the_edits_and_repeat_only_from_the_project(tmp_path):
    nx.write_edgelist(nx.karate_club_graph(), tmp_path / "club.txt", data=False)
    with working_on(finish(open_file(tmp_path / "club.txt")).state.graph, Scoring()) as workspace:

        def methods(project=None):
            return finish(methods_paragraph(workspace.layouts.snapshot(), project))

        assert "coterie detect club.txt" in methods()
        make(workspace, edits.RemoveEdges(edits.Edges(("0", "0"), ("31", "8"))))
        make(workspace, edits.AddEdges(("0",), ("new",)))
        assert "2 edits (1 node added, 1 edge added, 2 edges removed)" in methods()
        assert "on an earlier version of the graph" in methods()
        assert "coterie detect" not in methods("club.coterie")
        workspace.runs.run(LOUVAIN)
        settle(workspace)
        assert "coterie detect" not in methods()
        assert "coterie detect club.coterie" in methods("club.coterie")


def test_requests_on_a_worker_keep_their_order_and_no_run_lands_on_another_graph(monkeypatch):
    monkeypatch.setattr(policy, "budget", 0)
    with karate() as workspace:
        document = workspace.document
        for _ in range(3):
            workspace.edits.make(edits.AddNodes())
        workspace.edits.undo()
        workspace.edits.make(edits.RemoveNodes(("no such node",)))
        workspace.edits.make(edits.AddEdges(("34",), ("35",)))
        by_hand.toggle_pins(document, np.array([3]))
        workspace.runs.run(LEIDEN)
        workspace.layouts.start()
        assert document.graph.node_count == 34
        settle(workspace)
        assert (document.graph.node_count, document.graph.edge_count, len(document.positions)) == (36, 79, 36)
        assert document.state.pins.tolist() == [3]
        assert {len(each.result) for each in document.state.histories} == {36}


def test_two_modes_are_kept_by_new_nodes_and_their_loss_is_told():
    with working_on(nx.davis_southern_women_graph(), Scoring()) as workspace:
        notes = []
        workspace.edits.noted.connect(notes.extend)
        make(workspace, edits.AddEdges(("Zoe",), ("E1",)))
        graph = workspace.document.graph
        assert graph.sides[graph.index_of("Zoe")] == graph.sides[graph.index_of("Flora Price")]
        make(workspace, edits.AddEdges(("E2",), ("E1",)))
        assert "lost its two modes" in notes[-1]


def test_filters_apply_to_the_edited_graph_and_go_if_nothing_passes():
    with working_on(nx.lollipop_graph(3, 2), Scoring()) as workspace:
        notes = []
        workspace.edits.noted.connect(notes.extend)
        workspace.set_filters(Filters(core=2))
        settle(workspace)
        make(workspace, edits.AddEdges(("3",), ("0",)))
        assert list(workspace.document.graph.names) == [0, 1, 2, 3]
        make(workspace, edits.RemoveNodes(("0",)))
        assert list(workspace.document.graph.names) == [1, 2, 3, 4]
        assert notes == [
            "The filters let 1 more node through.",
            "The filters (2-core) left no node, and were removed.",
        ]


@pytest.mark.parametrize("filters", [Filters(), Filters(least_degree=45)])
def test_many_edits_keep_no_copies_of_the_graph(filters):
    random = np.random.default_rng(0)
    with working_on(Graph.from_edges(random.integers(500, size=(15_000, 2))), Scoring()) as workspace:
        document, rows = workspace.document, []
        workspace.set_filters(filters)
        settle(workspace)

        def edit_and_move(turn):
            graph = document.graph
            rows.append(weakref.ref(document.state.whole.rows))
            choices = (
                edits.RemoveEdges(edges_between(graph, graph.edges[turn : turn + 1])),
                edits.RemoveNodes(names_of(graph, np.array([turn]))),
            )
            make(workspace, choices[turn % 2])
            by_hand.assign(
                document, np.array([turn]), 40 + turn, Placement(np.array([turn]), random.random((1, 2)))
            )
            by_hand.label_by(document, ("", None)[turn % 2])
            settle(workspace)

        edit_and_move(0)
        edit_and_move(1)
        tracemalloc.start()
        edit_and_move(2)
        gc.collect()
        one_graph = tracemalloc.get_traced_memory()[0]
        for turn in range(3, 23):
            edit_and_move(turn)
        gc.collect()
        grown = tracemalloc.get_traced_memory()[0] - one_graph
        tracemalloc.stop()
        assert not any(each() for each in rows[1:])  # the test itself holds the first
        assert grown < 1.5 * one_graph


@pytest.mark.parametrize(
    "edit", [edits.ChangeColumn("club", "removed"), edits.ChangeColumn("year", "text", of_edges=True)]
)
def test_a_filter_that_loses_its_column_goes_alone(edit):
    source = nx.karate_club_graph()
    nx.set_edge_attributes(source, 1977, "year")
    with working_on(source, Scoring()) as workspace:
        workspace.set_filters(Filters("club", ("Officer",), edges=EdgeFilter("year", least=1970.0), core=2))
        settle(workspace)
        notes, before = [], workspace.document.state.filters.describe()
        workspace.edits.noted.connect(notes.extend)
        make(workspace, edit)
        after = workspace.document.state.filters.describe()
        assert after == [each for each in before if edit.column not in each]
        assert edit.column in notes[0]
        assert "left no node" not in notes[0]


@pytest.mark.parametrize("filters", [Filters(), Filters(least_degree=2)])
def test_a_graph_that_has_been_sliced_can_be_edited_and_all_of_it_undone(filters):
    source = nx.karate_club_graph()
    nx.set_edge_attributes(source, {edge: sum(edge) % 3 for edge in source.edges}, "year")
    with working_on(source, Scoring()) as workspace:
        seen = [undone_part(workspace.document)]
        for act in (
            *[lambda: workspace.set_filters(filters)] * bool(filters),
            lambda: workspace.set_slicing(Slicing("year")),
            lambda: by_hand.label_by(workspace.document, "club"),
            lambda: by_hand.toggle_pins(workspace.document, np.array([3])),
            lambda: workspace.set_slicing(Slicing("year", "2")),
            lambda: workspace.set_slicing(None),
            lambda: workspace.edits.make(edits.RemoveNodes(("5",))),
        ):
            act()
            settle(workspace)
            seen.append(undone_part(workspace.document))
        assert workspace.document.state.whole.node_count == 33
        for step, expected in ((workspace.edits.undo, seen[-2::-1]), (workspace.edits.redo, seen[1:])):
            for each in expected:
                step()
                settle(workspace)
                assert undone_part(workspace.document) == each


def test_an_undone_edit_shows_the_partition_at_the_cursor():
    with karate() as workspace:
        document = workspace.document
        edge = edges_between(document.graph, document.graph.edges[:1])
        make(workspace, edits.SetEdgeValues("note", edge, ("text",)))
        document.seek(3)
        workspace.edits.undo()
        settle(workspace)
        shown = document.state.history.membership_at(document.cursor)
        assert document.partition.membership.tolist() == shown.tolist()
