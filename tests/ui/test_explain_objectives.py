"""Under each objective, the Explain tab's numbers come to the score on show."""

import re
from dataclasses import dataclass, replace

import networkx as nx
import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Summands
from guiapp.graph.scoring import Scoring
from guiapp.model.operations.open import begin
from guiapp.quality.pairwise import PairModel, PairwiseObjective, Product
from guiapp.quality.registry import CPM, OBJECTIVES
from guiapp.runtime.work import finish
from guiapp.session.loaded_document import prepare
from guiapp.session.worker_policy import policy
from tests.ui.test_explain import evaluated, explain, formula, point_at, tangle
from tests.ui.user import LEFT


def two_modes(sign=1):
    """With arcs both ways between the sides."""
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(
        [(0, 3, 3), (3, 0, 1), (1, 3, 2), (4, 1, sign), (2, 4, 4), (5, 2, 2), (0, 5, sign)]
    )
    nx.set_node_attributes(graph, {node: node // 3 for node in graph}, "mode")
    return graph


def signed():
    graph = tangle()
    graph.add_weighted_edges_from([(0, 4, -2), (1, 5, -1), (4, 3, -1), (5, 1, -3)])
    return graph


def score_by(user, name, **settings):
    state = user.document.state
    user.document.commit(
        "Score", replace(state, scoring=replace(state.scoring.with_objective(name), **settings))
    )


def score(user):
    return user.document.state.objective.score(user.window.workspace.drag.partition)


def number(text):
    return float(text.replace("−", "-").replace(",", ""))


def check_shares(user, title):
    rows = explain(user, title).table.rows
    close = {"abs": 10**-user.document.state.objective.decimals * 3}
    sides = evaluated(user, "by-community")
    assert len(sides) > 1
    assert sides == pytest.approx([score(user)] * len(sides), **close)
    shares = [number(rows.index(row, 3).data()) for row in range(rows.rowCount())]
    assert sum(shares) == pytest.approx(
        score(user), abs=0.02 if user.document.state.scoring.objective == "cpm" else 3e-4
    )
    worked, shown = evaluated(user, "of-community")
    assert worked == pytest.approx(shown, **close)
    assert shown == pytest.approx(shares[0], abs=0.0051)


def check_pairs(user):
    page, objective = explain(user, "By pair"), user.document.state.objective
    assert evaluated(user, "by-pair") == pytest.approx([score(user)] * 2, abs=2e-4)
    membership, bins, total = user.window.membership(), page.matrix.bin_of_node.tolist(), 0.0
    for first, second in np.ndindex(6, 6):
        point_at(page, bins[first], bins[second])
        worked, shown = evaluated(user, "of-cell")
        assert worked == pytest.approx(shown, abs=0.0051)
        total += worked * (membership[first] == membership[second])
    assert total / objective.scale / (1 if objective.network.directed else 2) == pytest.approx(
        score(user), abs=1e-3
    )


@pytest.mark.parametrize(
    ("source", "name"),
    [(two_modes(), "modularity"), (signed(), "modularity"), (two_modes(-1), "modularity"), (signed(), "cpm")],
    ids=["two modes", "signs", "both", "cpm"],
)
def test_the_shares_and_the_pairs_add_up_to_the_score(open_window, source, name):
    user = open_window(source)
    user.colour_all(np.array([0, 0, 1, 0, 1, 1]))
    for settings in ({}, {"directed": True, "resolution": 0.7}):
        score_by(user, name, **settings)
        check_shares(user, "By community")
        check_pairs(user)
        assert "k_i" not in formula(user, "by-pair")


@dataclass(frozen=True)
class ErdosRenyi(PairwiseObjective):
    """A pairwise objective that the Explain tab has never heard of."""

    kind = replace(
        CPM, name="even", label="Even", implementation=f"{__name__}:ErdosRenyi", resolution_is_density=False
    )
    citation = "an even null model"

    @classmethod
    def of(cls, graph, scoring):
        return cls(ScoredNetwork.of(graph, scoring))

    @property
    def null_model(self):
        return self.network.derived(even_model)

    @property
    def scale(self):
        return self.network.total

    def breakdown(self, partition):
        return ()


def even_model(network):
    masses = np.full(network.node_count, network.total / network.node_count)
    return PairModel(
        Summands(network.edge_weights, network.loops, (masses,)), (Product(0, 0, network.total),)
    )


def test_another_pairwise_objective_is_explained_in_general_terms(open_window, monkeypatch):
    user = open_window(tangle())
    monkeypatch.setitem(OBJECTIVES, "even", ErdosRenyi.kind)
    user.colour_all(np.array([0, 0, 1, 0, 1, 1]))
    score_by(user, "even")
    check_pairs(user)
    assert "P_ij" in formula(user, "by-pair")
    assert "linked more than expected" in user.text("matrix-key")
    assert "γ" not in user.text("matrix-key")


def test_each_objective_has_its_own_pages_and_no_other_is_left_on_show(open_window):
    user = open_window(two_modes())
    tab, seen = explain(user), []
    for name, titles in {
        "modularity": ["By community", "By pair", "Why equal", "Experiment"],
        "cpm": ["Density", "By community", "By pair"],
        "map": ["Codebooks", "Walker"],
        "planted": ["Length saved"],
    }.items():
        score_by(user, name)
        assert list(tab.buttons) == titles
        seen += [explain(user, title) for title in titles]
        assert {page for page in seen if page.isVisible()} == {tab.pages[titles[-1]]}
    assert "takes no account of the two modes" in user.text("explain-message")


def test_an_objective_that_cannot_score_the_graph_says_why(open_window):
    user = open_window(signed())
    page = explain(user, "By sign")
    score_by(user, "map")
    assert "cannot follow a negative weight" in user.text("explain-message")
    assert (page.isVisible(), explain(user).buttons) == (False, {})


def test_a_matrix_of_another_objective_is_not_shown_while_the_new_one_is_sorted(user, monkeypatch):
    page = explain(user, "By pair")
    score_by(user, "cpm")
    explain(user, "By pair")
    monkeypatch.setattr(policy, "budget", 0)
    score_by(user, "modularity")
    assert page.matrix is None
    user.qtbot.waitUntil(lambda: page.matrix is not None)
    assert page.matrix.counted.sum() == pytest.approx(user.true_q())


@pytest.mark.parametrize("directed", [False, True])
def test_the_two_sides_strings_settle_on_barbers_terms(open_window, directed):
    user = open_window(two_modes())
    score_by(user, "modularity", directed=directed)
    QTest.mouseClick(explain(user, "Experiment").skip, LEFT)
    tallies = [user.text(f"tally-{each}").split("→") for each in ("strings", "balls", "difference")]
    assert [float(found) for found, _ in tallies] == pytest.approx(
        [float(exact) for _, exact in tallies], abs=0.012
    )
    assert float(tallies[-1][1]) == pytest.approx(score(user), abs=6e-4)
    assert "one round ball and one square" in user.text("strings-description")


@pytest.mark.parametrize("source", [signed(), nx.Graph([(0, 1, {"weight": -1}), (1, 2, {"weight": -2})])])
def test_friends_and_enemies_have_each_their_own_q(open_window, source):
    user = open_window(source)
    explain(user, "By sign")
    graph = user.document.graph.to_networkx(directed=False)
    groups = nx.utils.groups(
        dict(zip(user.document.graph.names, user.window.membership(), strict=True))
    ).values()
    for name, sign in (("of-friends", 1), ("of-enemies", -1)):
        layer = nx.create_empty_copy(graph)
        layer.add_weighted_edges_from(
            (*ends, sign * w) for *ends, w in graph.edges(data="weight") if sign * w > 0
        )
        wanted = nx.community.modularity(layer, groups) if layer.edges else 0
        assert set(np.round(np.array(evaluated(user, name)) - wanted, 3)) == {0}
    assert evaluated(user, "by-sign") == pytest.approx([score(user)] * 2, abs=2e-4)


def test_densities_are_set_against_gamma(open_window):
    user = open_window(nx.lollipop_graph(4, 4))
    user.colour_all(np.array([0, 0, 0, 0, 1, 1, 1, 2]))
    score_by(user, "cpm", resolution=0.8)
    clique, path = explain(user, "Density").bars.bars
    assert (clique.figure, path.figure) == ("1", "0.667")
    assert clique.pieces[0][0] > clique.mark == path.mark > path.pieces[0][0]
    assert user.text("density-verdict").startswith(
        "1 of 2 communities is denser than γ\u00a0=\u00a00.8. 1 node stands alone"
    )
    assert evaluated(user, "by-density") == pytest.approx([8 - 0.8 * 9] * 2)


@pytest.mark.parametrize("directed", [False, True])
def test_the_codebooks_add_up_to_l_and_the_walk_tends_to_it(open_window, directed):
    user = open_window(tangle())
    score_by(user, "map", directed=directed)
    check_shares(user, "Codebooks")
    page = explain(user, "Walker")
    QTest.mouseClick(page.play, LEFT)
    user.qtbot.waitUntil(lambda: re.fullmatch("[01 ]+", formula(user, "code")) is not None)
    QTest.mouseClick(page.skip, LEFT)
    found, exact = map(float, user.text("tally-bits").split("→"))
    assert (found, exact) == (pytest.approx(score(user), abs=0.04), pytest.approx(score(user), abs=6e-4))
    assert page.play.text() == "Walk again"


def test_the_walker_starts_afresh_on_another_graph(user):
    score_by(user, "map")
    page = explain(user, "Walker")
    QTest.mouseClick(page.skip, LEFT)
    user.qtbot.waitUntil(lambda: "→" in user.text("tally-bits"))
    user.document.open(
        finish(prepare(begin(Graph.from_networkx(nx.path_graph(2)), Scoring(objective="map"))))
    )
    assert (page.play.text(), user.text("tally-bits")) == ("Walk", "expect 1.000")
    QTest.mouseClick(page.skip, LEFT)
    user.qtbot.waitUntil(lambda: user.text("tally-bits") == "1.000 → 1.000")


def test_the_four_parts_add_up_and_say_what_the_evidence_is(open_window):
    for source, verdict in ((None, "too little evidence"), (nx.ring_of_cliques(4, 6), "times as probable")):
        user = open_window(source)
        score_by(user, "planted")
        cells = np.array(
            [[number(cell.text()) for cell in row] for row in explain(user, "Length saved").cells]
        )
        assert cells[:4].sum(axis=0) == pytest.approx(cells[4], abs=0.021)
        assert cells[:, 0] - cells[:, 1] == pytest.approx(cells[:, 2], abs=0.011)
        assert cells[4, 1] == pytest.approx(score(user), abs=0.0051)
        assert verdict in user.text("evidence")


def test_the_pages_follow_a_drag_and_its_cancelling(user):
    for name, title, shown in (
        ("cpm", "Density", lambda page: evaluated(user, "by-density")[-1]),
        ("map", "Codebooks", lambda page: evaluated(user, "by-community")[-1]),
        ("map", "Walker", lambda page: float(user.text("tally-bits").split()[-1])),
        ("planted", "Length saved", lambda page: number(page.cells[-1][1].text())),
    ):
        score_by(user, name)
        page, before = explain(user, title), score(user)
        user.press(34)
        user.move(1)
        assert shown(page) == pytest.approx(score(user), abs=0.0051)
        assert shown(page) != pytest.approx(before, abs=0.0051)
        QTest.keyClick(user.canvas, Qt.Key.Key_Escape)
        user.release()
        assert shown(page) == pytest.approx(before, abs=0.0051)
