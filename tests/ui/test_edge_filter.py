import shlex

import networkx as nx
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import guiapp
from guiapp.cli.main import main
from guiapp.graph.edits import AddEdges
from guiapp.graph.filters import EdgeFilter, Filters
from guiapp.runtime.errors import CoterieError
from guiapp.ui.filter_dialog import FilterDialog

_TIES = """source,target,weight,kind,since
a,b,1,work,1990
a,b,2,kin,2005
b,c,4,work,2001
c,a,8,kin,
c,d,16,work,2010
"""


@pytest.fixture
def ties(tmp_path):
    (path := tmp_path / "ties.csv").write_text(_TIES)
    return path


def weights(graph):
    edges = graph.to_networkx(directed=False).edges(data="weight")
    return {"".join(sorted(one + other)): weight for one, other, weight in edges}


@pytest.mark.parametrize(
    ("options", "left"),
    [
        ({"edge_where": ("kind", "work")}, {"ab": 1, "bc": 4, "cd": 16}),
        ({"edge_where": ("kind", "work"), "min_weight": 3}, {"bc": 4, "cd": 16}),
        ({"edge_where": ("kind", ["kin"]), "largest_component": True}, {"ab": 2, "ac": 8}),
        ({"edge_range": ("since", 2001, 2005)}, {"ab": 2, "bc": 4}),
        ({"edge_range": ("since", None, 2001)}, {"ab": 1, "bc": 4}),
        ({"edge_range": ("weight", 2, None)}, {"ab": 2, "bc": 4, "ac": 8, "cd": 16}),
    ],
)
def test_each_listed_edge_is_judged_before_repeats_add_up(ties, options, left):
    assert weights(guiapp.filter_graph(guiapp.read_graph(ties), **options)) == left


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"edge_where": ("sort", "work")}, "no attribute 'sort'"),
        ({"edge_range": ("kind", 1, 2)}, "does not hold numbers"),
        ({"edge_where": ("kind", "work"), "edge_range": ("since", 1, 2)}, "one attribute"),
    ],
)
def test_a_filter_that_cannot_apply_is_refused(ties, options, problem):
    with pytest.raises(CoterieError, match=problem):
        guiapp.filter_graph(guiapp.read_graph(ties), **options)


def test_the_command_line_filters_edges(ties, tmp_path):
    out = tmp_path / "left.graphml"
    assert not main(["detect", str(ties), *shlex.split("--edge-range since=2001:2005 -o"), str(out)])
    assert sorted(weight for *_, weight in nx.read_graphml(out).edges(data="weight")) == [2, 4]


def test_the_dialog_ticks_categories_and_bounds_numbers(user, ties):
    user.window.opener.open(ties)
    user.wait()
    user.command("filter")
    controls = user.dialog(FilterDialog).edges

    def choose(name):
        controls.attribute.setCurrentIndex(controls.attribute.findData(name))
        controls.attribute.activated.emit(0)
        user.qtbot.waitUntil(lambda: controls.values.count() > 0)

    choose("kind")
    assert not controls.least.isVisible()
    controls.values.item(0).setCheckState(Qt.CheckState.Checked)
    user.qtbot.waitUntil(lambda: user.document.graph.edge_count == 3)
    user.check_q()
    choose("since")
    QTest.keyClicks(controls.least, "2005")
    user.qtbot.waitUntil(lambda: weights(user.document.graph) == {"ab": 2, "cd": 16})
    assert user.document.state.filters.describe() == ["edges whose since ≥ 2005"]


def test_the_filter_survives_an_edit_its_undoing_and_the_project(user, ties, tmp_path):
    window = user.window
    window.opener.open(ties)
    user.wait()
    window.workspace.set_filters(Filters(edges=EdgeFilter("kind", ("work",))))
    user.wait()
    window.workspace.edits.make(AddEdges(("a",), ("d",), attributes={"kind": ("work",)}))
    user.command("undo")
    window.saver.save_to(project := tmp_path / "ties.coterie")
    user.wait()
    window.opener.open(project)
    user.wait()
    assert user.document.state.filters.edges == EdgeFilter("kind", ("work",))
    assert weights(user.document.graph) == {"ab": 1, "bc": 4, "cd": 16}
