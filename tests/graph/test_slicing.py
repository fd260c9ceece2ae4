from datetime import date, datetime

import numpy as np
import pyarrow as pa
import pytest

import guiapp
from guiapp.analysis.flows import Flows
from guiapp.graph.graph import build_graph
from guiapp.graph.provenance import Slicing
from guiapp.graph.rows import EdgeRows
from guiapp.graph.slicing.copies import one_slice, sliced
from guiapp.graph.slicing.cut import cut
from guiapp.graph.slicing.suggestion import declared_slicing, edges_over_time, suggested_slicing
from guiapp.model.drifting_groups import drifting_groups
from guiapp.model.generators import DRIFTING_GROUPS
from guiapp.runtime.errors import CoterieError


def path_at(times):
    """Edge i joins nodes i and i + 1."""
    count = len(times)
    ends = (np.arange(count)[:, None] + (0, 1)).astype(np.int32)
    rows = EdgeRows(ends, np.ones(count), np.zeros(count, bool), None, {"time": pa.array(times)})
    return build_graph(list(range(count + 1)), rows)


@pytest.mark.parametrize(
    ("times", "every", "slices", "labels"),
    [
        ([10, 2, 10], None, [1, 0, 1], ["time 2", "time 10"]),
        ([0.1, 0.3, 0.2, 0.7], "0.1", [0, 2, 1, 3], ["time 0.1", "time 0.2", "time 0.3", "time 0.7"]),
        ([2001, 2005, 2006], "5y", [0, 0, 1], ["2001", "2006"]),
        ([31220, 34819, 34820], "1h", [0, 0, 1], ["day 1 08:40:20", "day 1 09:40:20"]),
        ([1704067200, 1704153600], "1d", [0, 1], ["2024-01-01", "2024-01-02"]),
        ([1704067200000, 1706745600000], "1mo", [0, 1], ["2024-01-01", "2024-02-01"]),
        (["2024-01-31", "2024-02-28", "2024-02-29"], "1mo", [0, 0, 1], ["2024-01-31", "2024-02-29"]),
        (
            [date(2023, 3, 1), date(2024, 2, 29), date(2024, 3, 1)],
            "1y",
            [0, 0, 1],
            ["2023-03-01", "2024-03-01"],
        ),
        (["2024-01-01T01:00+01:00", "2024-01-01 00:00:00"], None, [0, 0], ["2024-01-01"]),
        ([datetime(2024, 1, 1, 9), datetime(2024, 1, 8, 8)], "1w", [0, 0], ["2024-01-01 09:00"]),
        (["13/02/2024", "1/3/2024"], None, [0, 1], ["2024-02-13", "2024-03-01"]),
        (["wave 10", "wave 9"], None, [1, 0], ["wave 9", "wave 10"]),
    ],
)
def test_cuts(times, every, slices, labels):
    found = cut(path_at(times), Slicing("time", every))
    assert (found.slice_of_row.tolist(), found.labels) == (slices, labels)


@pytest.mark.parametrize(
    ("times", "every", "message"),
    [
        (["01/02/2024", "03/04/2024"], None, "day or the month"),
        (["Jan", "Feb"], None, "neither a number.*layers"),
        (["2024-01-01", "2024-02-01"], "7", "needs a unit"),
        (["2024-01-01", "2024-02-01"], "1m", "1mo"),
        ([1, 2, 3], "1d", "own units"),
        ([1, 2], "0", "no width"),
        ([1, 2], "1e-300", "too small"),
        (list(range(0, 100_000, 20)), None, "5,000 slices.*width of 1h"),
        ([float("nan")], None, "No edge has a time"),
    ],
)
def test_refusals(times, every, message):
    with pytest.raises(CoterieError, match=message):
        cut(path_at(times), Slicing("time", every))


def test_copies_and_what_is_left_out():
    graph = sliced(path_at([1, 1, None, 4]), Slicing("time", "1"))
    assert graph.notes == ("Left out 1 edge with no time.", "Skipped 2 empty slices.")
    assert (graph.slices.gaps.tolist(), graph.slices.among(np.arange(3)).gaps.tolist()) == ([0], [])
    assert (graph.slices.node_of_copy.tolist(), graph.names[3], graph.label(3)) == (
        [0, 1, 2, 3, 4],
        "3 (time 4)",
        "3",
    )
    assert (one_slice(graph, 1).names, one_slice(graph, 1).edges.tolist()) == ([3, 4], [[0, 1]])


def test_a_suggestion_and_its_histogram():
    graph = path_at(np.arange(1000))
    histogram = edges_over_time(graph, slicing := suggested_slicing(graph))
    assert (slicing.every, histogram.counts.sum(), len(histogram.cuts)) == ("50", 1000, 20)
    assert set(histogram.counts[:-1]) == {9}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            '<edge source="a" target="b"><spells><spell start="1" end="1"/><spell start="3"/></spells></edge>'
            '<edge source="b" target="c" start="2" endopen="4"/><edge source="c" target="d"/>',
            {1: "ab1 cd1", 2: "bc1 cd1", 3: "ab1 bc1 cd1", 4: "ab1 cd1"},
        ),
        (
            '<edge source="a" target="b"><spells><spell timestamp="1"/><spell timestamp="3"/></spells></edge>'
            '<edge source="b" target="c" timestamp="2"/>',
            {1: "ab1", 2: "bc1", 3: "ab1"},
        ),
        (
            '<node id="a" start="1" end="2"/><node id="c" start="2" end="3"/>'
            '<edge source="a" target="b"/><edge source="b" target="c"/>',
            {1: "ab1", 2: "ab1 bc1", 3: "bc1"},
        ),
        (
            '<edge source="a" target="b"><attvalue for="weight" value="5" start="1" end="2"/>'
            '<attvalue for="weight" value="7" start="2" end="3"/></edge>',
            {1: "ab5", 2: "ab7", 3: "ab7"},
        ),
    ],
)
def test_a_dynamic_gexf(tmp_path, body, expected):
    (path := tmp_path / "a.gexf").write_text(f'<gexf><graph mode="dynamic">{body}</graph></gexf>')
    source = guiapp.read_graph(path)
    graph, found = sliced(source, declared_slicing(source)), {}
    for index, value in enumerate(graph.slices.values.to_pylist()):
        edges = one_slice(graph, index).to_networkx().edges(data="weight", default=1)
        found[value] = " ".join(f"{one}{other}{weight:g}" for one, other, weight in edges)
    assert found == expected


def test_flows_events_and_changes_of_planted_groups():
    slices = sliced(DRIFTING_GROUPS.make(drift=0.0), Slicing("time")).slices
    planted = drifting_groups(np.random.default_rng(0), 4, 30, 9, 0.0)
    flows = Flows(slices, planted[slices.slice_of_copy, slices.node_of_copy].astype(np.int32))
    assert sorted(flows.events) == [
        ("birth", 3, 4, (), 15),
        ("end", 6, 2, (), 30),
        ("merge", 6, 1, (1, 2), 60),
        ("split", 3, 0, (0, 4), 30),
    ]
    assert flows.changes.tolist() == (np.diff(planted, axis=0) != 0).sum(axis=0).tolist()
    assert flows.ribbons.sizes.sum() == len(slices.steps)
