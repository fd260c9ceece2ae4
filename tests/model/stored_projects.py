"""Projects that past releases saved. Each folder's `expected.json` holds what the release showed of them."""

import json
from pathlib import Path

import pytest

PROJECTS = Path(__file__).with_name("projects")


def expected_in(folder):
    return json.loads((folder / "expected.json").read_text(encoding="utf-8"))


def check_shown(snapshot, expected, score):
    state, membership = snapshot.state, snapshot.partition.membership
    assert state.objective.score(snapshot.partition) == pytest.approx(score, abs=1e-9)
    assert (state.objective.resolution, state.graph.edge_count) == (expected["resolution"], expected["edges"])
    assert [each.name for each in state.histories] == expected["partitions"]
    assert state.graph.node_count == len(expected["nodes"])
    node_of = {str(name): node for node, name in enumerate(state.graph.names)}
    for name, (community, title, is_coloured, *place) in expected["nodes"].items():
        assert membership[node_of[name]] == community
        assert state.styles.names.get(community) == title
        assert (state.styles.colour(community) == 0x123456) == is_coloured
        if None not in place:
            assert snapshot.positions[node_of[name]] == pytest.approx(place, abs=1e-4)


def study_in(snapshot):
    """The work around the partition on show, as plain values."""
    state = snapshot.state

    def kinds(steps):
        return [each.__struct_config__.tag for each in steps]

    return {
        "objective": state.scoring.objective,
        "graph_steps": kinds(state.whole.provenance),
        "partition_steps": [kinds(each.steps) for each in state.histories],
        "results": [each.result.tolist() for each in state.histories],
        "checks": [[each.conditions.kind, not state.change_since(each.conditions)] for each in state.checks],
        "marks": [each.tolist() for each in state.marks_in_whole],
        "drops": state.drops.nodes.tolist(),
        "labels": sorted(state.label_choices),
        "slice": snapshot.shown_slice,
        "lesson": snapshot.lesson and snapshot.lesson.source.file_name,
    }
