import re
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pytest

import guiapp
from guiapp.cli.arguments import parse
from guiapp.formats.partitions import read_partition
from guiapp.graph.filters import Filters
from guiapp.graph.partition import Partition
from guiapp.graph.provenance import Slicing
from guiapp.model.generators import DRIFTING_GROUPS
from guiapp.model.operations.edit import with_edit
from guiapp.model.operations.filter import filtered
from guiapp.model.operations.open import open_file
from guiapp.model.operations.save import store
from guiapp.model.operations.slicing import with_slicing
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish


@pytest.fixture(autouse=True)
def edges(karate):
    rows = DRIFTING_GROUPS.make(size=12, slices=11, degree=8.0).rows
    table = pa.table({"source": rows.ends[:, 0], "target": rows.ends[:, 1], "wave": rows.attributes["time"]})
    pyarrow.csv.write_csv(table, "waves.csv")
    for wave in range(1, 12):
        pyarrow.csv.write_csv(table.filter(np.asarray(table["wave"]) == wave).drop("wave"), f"w{wave}.csv")
    return table


def test_a_column_files_and_the_api_agree(report, edges):
    by_column, by_file = report("track waves.csv --time wave -o long.csv"), report("track w[0-9]*.csv")
    assert by_file["slice_labels"] == [f"w{wave}" for wave in range(1, 12)]
    tracked = guiapp.track(edges, time="wave")
    assert by_column["modularity"] == by_file["modularity"] == tracked.modularity
    assert (by_column["slices"], by_column["communities"]) == (11, tracked.community_count)
    written = pyarrow.csv.read_csv("long.csv")
    assert written.column_names == ["node", "slice", "community"]
    assert written.select([1, 2]).to_pylist() == tracked.memberships.select([1, 2]).to_pylist()
    manual = (Path(__file__).parents[2] / "docs" / "cli.md").read_text(encoding="utf-8")
    assert [key for key in by_column if f"`{key}`" not in manual] == []


def test_the_planted_split_and_merge_are_found():
    events = guiapp.track(DRIFTING_GROUPS.make()).events.to_pylist()
    assert {("split", 4), ("merge", 7)} <= {(each["event"], each["slice"]) for each in events}


@pytest.mark.parametrize(
    "line",
    [
        "waves.csv --time 3 --every 2 --coupling 0.3 --min-degree 3",
        "waves.csv --layers wave --unweighted --seed 4",
        "w2.csv w1.csv --coupling 0 --method louvain",
    ],
)
def test_the_command_in_the_methods_and_the_project_repeat_a_run(report, line):
    first = report(f"track {line} -o a.coterie")
    command = re.search("repeats the run: coterie (.*)", first["methods"])[1]
    assert "Mucha" in first["methods"]
    assert report("", *shlex.split(command))["modularity"] == first["modularity"]
    assert report("score a.coterie")["modularity"] == first["modularity"]


def test_other_commands_on_a_sliced_project(run, report):
    report("track waves.csv --time wave -o a.coterie")
    for line in ("describe", "significance", "sweep", "detect --objective map", "convert -o a.gexf"):
        command, *rest = line.split()
        assert "--slice" in run(f"{command} a.coterie", *rest).err
    assert "without slices" in run("detect a.coterie --communities 2").err
    alone = report("detect a.coterie --slice 3 --objective map")
    assert alone["score"] == report("detect w3.csv --objective map")["score"]
    assert (report("info a.coterie")["nodes"], report("convert a.coterie -o a.xlsx")["nodes"]) == (48, 48)
    assert "being read" in run("track w1.csv w2.csv -o w2.csv").err


@pytest.mark.parametrize("source", ["long.csv", "other.coterie", "third.csv"])
def test_one_slice_takes_its_part_of_a_partition_of_all(run, report, source):
    report("track waves.csv --time wave -o a.coterie")
    report("track waves.csv --time wave --resolution 4 -o other.coterie")
    report("convert other.coterie -o long.csv")
    rows = [each for each in pyarrow.csv.read_csv("long.csv").to_pylist() if each["slice"] == 3]
    pyarrow.csv.write_csv(pa.Table.from_pylist(rows).drop("slice"), "third.csv")
    expected = report("score w3.csv --partition third.csv")["modularity"]
    assert expected != report("score a.coterie --slice 3")["modularity"]
    assert report(f"score a.coterie --slice 3 --partition {source}")["modularity"] == pytest.approx(expected)


def test_slices_are_changed_and_taken_off_with_places_and_pins(report):
    report("track waves.csv --time wave -o a.coterie --layout forceatlas2")
    opened = finish(open_file(Path("a.coterie")))
    opened = replace(opened, state=replace(opened.state, pins=np.array([0])))
    coarser = finish(
        with_slicing(finish(filtered(opened, Filters(largest_component=True))), Slicing("wave", "4"))
    )
    slices = coarser.state.graph.slices
    assert (len(slices), slices.node_of_copy[coarser.state.pins].tolist()) == (3, [0, 0, 0])
    whole = finish(with_slicing(coarser, None))
    assert whole.state.graph.slices is None
    assert len(whole.partition.membership) == 48
    assert np.array_equal(whole.positions[opened.state.graph.slices.node_of_copy], opened.positions)


def test_the_books_and_the_school(shared_graphs):
    folder = shared_graphs / "kinds" / "temporal"
    books = guiapp.track(list(folder.glob("asoiaf-*.csv")), method="best", weighted=False, effort=0.2)
    assert books.modularity >= 0.627428
    rows = guiapp.track(folder / "primaryschool.csv.gz", every="1h").memberships.to_pylist()
    classes = dict(
        line.split()[:2] for line in (folder / "primaryschool_metadata.txt").read_text().splitlines()
    )

    def classes_per_community(start):
        pairs = {(each["community"], classes[each["node"]]) for each in rows if each["slice"] == start}
        return len(pairs) / len({community for community, _ in pairs})

    assert classes_per_community(31220 + 4 * 3600) > 1.5 * classes_per_community(31220)


@pytest.mark.parametrize("kind", ["number", "fraction", "timestamp"])
def test_a_long_table_or_a_project_is_read_back(report, edges, kind):
    waves = np.asarray(edges["wave"]).astype(np.int64)
    times = {"number": waves, "fraction": waves / 2, "timestamp": (waves * 3600).astype("M8[s]")}[kind]
    pyarrow.csv.write_csv(edges.set_column(2, "wave", pa.array(times)), "waves.csv")
    report("track waves.csv --time wave --coupling 5 -o other.coterie")
    for name in ("long.csv", "long.xlsx", "long.coterie"):
        found = report(f"track waves.csv --time wave --coupling 0.5 -o {name}")
        back = report(f"score other.coterie --partition {name}")
        assert back["communities"] == found["communities"]
        assert back["modularity"] < report("score other.coterie")["modularity"]
    assert report("score long.coterie --partition long.csv")["modularity"] == pytest.approx(
        found["modularity"]
    )


def test_partitions_by_node_and_faulty_long_tables():
    guiapp.track("waves.csv", time="wave").save("a.coterie")
    graph = finish(open_file(Path("a.coterie"))).state.graph

    def read(*lines):
        Path("p.csv").write_text("\n".join(lines))
        return read_partition(graph, Path("p.csv"), in_part=True)

    found = read("node,community", *(f"{node},{node % 2}" for node in range(48)))
    assert found.membership.tolist() == [int(each.split()[0]) % 2 for each in graph.names]
    found = read("node,slice,community", "3,wave 2,a", "3,99,b")
    assert [graph.names[each] for each in np.flatnonzero(found.covered)] == ["3 (wave 2)"]
    assert "lacks: '99'" in found.notes[0]
    with pytest.raises(CoterieError, match="'3 in 2' is in two communities"):
        read("node,slice,community", "3,2,a", "3,2,b")
    with pytest.raises(CoterieError, match="Its slices are 'May'"):
        read("node,slice,community", "3,May,a")


def test_a_project_keeps_its_edited_communities_unless_another_run_is_asked_for(report):
    found = guiapp.track("waves.csv", time="wave")
    found.save("a.coterie")
    snapshot = finish(open_file(Path("a.coterie")))
    nodes, state = np.arange(9), snapshot.state
    membership = snapshot.partition.membership.copy()
    membership[nodes] = membership.max() + 1
    edited = snapshot.showing(
        with_edit(state, snapshot.cursor, nodes, Partition.of(state.objective.network, membership), "Moved")
    )
    finish(store(edited, Path("edited.coterie")))
    own = state.objective.score(edited.partition)
    assert own < found.modularity - 0.001

    assert report("track edited.coterie -o own.csv")["modularity"] == pytest.approx(own)
    assert guiapp.track("edited.coterie").modularity == pytest.approx(own)
    for options in ("--method leiden", "--seed 0"):
        assert report(f"track edited.coterie {options}")["modularity"] == pytest.approx(found.modularity)
    assert guiapp.track("edited.coterie", method="leiden").modularity == pytest.approx(found.modularity)
    for options in ("--every 2", "--every 2 --min-degree 3"):
        assert report(f"track edited.coterie {options}")["method"] == "leiden"


def test_the_window_takes_several_files():
    assert parse(["w1.csv", "w2.csv", "w3.csv"]).others == [Path("w2.csv"), Path("w3.csv")]


def test_a_sliced_project_does_not_say_that_its_edges_are_added_up(run):
    Path("timed.csv").write_text("source,target,time\na,b,1\na,b,2\nb,c,2")
    assert all(each in run("info timed.csv").err for each in ("taken together", "Added up"))
    run("track timed.csv -o a.coterie")
    assert not any(each in run("info a.coterie").err for each in ("taken together", "Added up"))
