from dataclasses import replace

import networkx as nx
import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import rankdata

from guiapp.formats.partitions import partition_from_attribute
from guiapp.graph.filters import Filters
from guiapp.graph.graph import Graph
from guiapp.model.operations.attribute_kind import with_kinds
from guiapp.model.operations.filter import filtered
from guiapp.model.operations.open import load, open_graph, with_partition
from guiapp.model.operations.save import store
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish

ROWS = np.arange(40)


def opened(**columns):
    graph = Graph.from_networkx(nx.path_graph(len(ROWS)))
    return open_graph(
        replace(graph, node_attributes={name: pa.array(each) for name, each in columns.items()})
    )


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("floor", ROWS % 12, "category"),
        ("floor", (ROWS % 12).astype(float), "category"),
        ("floor", ROWS % 13, "number"),
        ("age", [19, 20, 22, 51, 54, 60, 63] + [None] * 33, "number"),
        ("share", ROWS % 2 / 2, "number"),
        ("born", 1600 + ROWS, "number"),
        ("born", [str(1600 + each) for each in ROWS], "number"),
        ("paid", ROWS**2, "number"),
        ("bid", ROWS**2, "number"),
        ("member", ROWS % 2 == 0, "category"),
        ("town", [f"Town {each % 20}" for each in ROWS], "category"),
        ("modularity_class", ROWS % 20, "category"),
        ("office_id", ROWS % 3, "category"),
        ("other_id", 10_000 + 7 * ROWS, None),
        ("userId", 10_000 + 7 * ROWS, None),
        ("row", ROWS + 1, None),
        ("page", [f"Page {min(each, 38)}" for each in ROWS], None),
        ("label", ["Ann", "Bo"] * 20, None),
        ("color", ["#ff0000", "#00ff00"] * 20, None),
        ("color", ["red", "green"] * 20, "category"),
        ("empty", [None] * 40, None),
    ],
)
def test_kinds(name, values, kind):
    attributes = opened(**{name: values}).state.attributes
    assert attributes.kind(name) == kind
    assert [each.kind for each in attributes.described()] == ([kind] if kind else [])


def test_missing_values_and_natural_order():
    attributes = opened(
        ward=["Ward 10", " Ward 2", "", None] * 10, age=[2.5, None, float("nan"), 2.5, 1.0] * 8
    ).state.attributes
    ward, age = attributes["ward"], attributes["AGE"]
    assert (ward.values, ward.codes[:4].tolist(), ward.missing) == (("Ward 2", "Ward 10"), [1, 0, -1, -1], 20)
    assert age.missing == 16
    np.testing.assert_array_equal(age.ranks, rankdata(age.numbers, nan_policy="omit"))


def test_a_filter_changes_neither_kinds_nor_codes():
    snapshot = opened(age=ROWS % 20, part=["a"] * 35 + ["b"] * 5)
    attributes = finish(filtered(snapshot, Filters("part", ("b",)))).state.attributes
    assert attributes["age"].numbers.tolist() == [15, 16, 17, 18, 19]
    assert (attributes["part"].values, attributes["part"].counts.tolist()) == (("a", "b"), [0, 5])


def test_a_switch_is_saved(tmp_path):
    snapshot = finish(with_partition(opened(floor=ROWS % 3, town=["a", "b"] * 20)))
    state = with_kinds(snapshot.state, {"Floor": "number"})
    finish(store(replace(snapshot, state=state), tmp_path / "a.coterie"))
    assert finish(load(tmp_path / "a.coterie")).state.attributes["floor"].kind == "number"
    assert with_kinds(state, {"floor": "category"}).attribute_kinds == ()
    for kinds, words in [
        ({"town": "number"}, "text"),
        ({"x": "number"}, "no attr"),
        ({"town": "x"}, "not 'x'"),
    ]:
        with pytest.raises(CoterieError, match=words):
            with_kinds(state, kinds)


def test_values_name_the_communities_unless_they_are_a_stored_partition():
    graph = opened(floor=[10.0, 2.0] * 20, community=[5, 7] * 20).state.graph
    assert partition_from_attribute(graph, "floor").names == {0: "2", 1: "10"}
    assert partition_from_attribute(graph, "community").names == {}
