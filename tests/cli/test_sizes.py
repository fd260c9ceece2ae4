import csv
from pathlib import Path

import networkx as nx
import pytest

import guiapp


def rows(name):
    return list(csv.DictReader(Path(name).read_text(encoding="utf-8-sig").splitlines()))


def test_joined_components_are_reported(run, report):
    Path("apart.csv").write_text("source,target\na,b\nc,d\ne,f\n")
    values = report("detect apart.csv --communities 2")
    assert (values["communities"], values["constraint"]) == (2, {"communities": 2})
    assert values["notes"] == ["The graph has 3 components, so some were joined to make 2 communities."]
    assert values["notes"][0] in run("detect apart.csv --communities 2").err


def test_every_output_carries_every_level(report, karate):
    found = guiapp.find_communities(karate, max_size=6)
    titles = [f"level_{at + 1}" for at in range(len(found.levels))]
    for name in ("out.csv", "out.graphml", "out.coterie"):
        values = report("detect karate.graphml --max-size 6 -o", name)
    assert [each["communities"] for each in values["levels"]] == [each.max() + 1 for each in found.levels]
    assert [int(each["community"]) for each in rows("out.csv")] == found.membership.tolist()
    report("convert out.coterie --table membership -o again.csv")
    report("describe out.coterie -o described.csv")
    tables = [
        *map(rows, ["out.csv", "again.csv", "described.csv"]),
        nx.read_graphml("out.graphml").nodes.values(),
    ]
    for table in tables:
        for title, level in zip(titles, found.levels, strict=True):
            written = [each[title] for each in table]
            assert len(set(zip(written, level, strict=True))) == len(set(written)) == level.max() + 1
    assert "level_1_name" in rows("described-communities.csv")[0]


@pytest.mark.parametrize("options", ["--communities 0", "--min-size x", "--communities 2 --max-size 9"])
def test_bad_constraints_are_usage_errors(run, options):
    assert run(f"detect karate.graphml {options}").code == 2
