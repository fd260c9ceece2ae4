import json
from typing import NamedTuple

import networkx as nx
import pytest

from guiapp.cli.main import main


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def karate(tmp_path, monkeypatch):
    """Tests run in a folder that holds the club, with weights, as karate.graphml and karate.csv."""
    monkeypatch.chdir(tmp_path)
    graph = nx.relabel_nodes(nx.karate_club_graph(), str)
    nx.write_graphml(graph, "karate.graphml")
    nx.write_weighted_edgelist(graph, "karate.csv", delimiter=",")
    return graph


@pytest.fixture
def run(capsys):
    """Run a command line in this process. Further arguments may hold spaces."""

    def run(line, *words):
        try:
            code = main([*line.split(), *map(str, words)])
        except SystemExit as stop:
            code = stop.code
        return Outcome(code, *capsys.readouterr())

    return run


@pytest.fixture
def report(run):
    """The JSON of a command that succeeds."""

    def report(line, *words):
        outcome = run(line, *words, "--json")
        assert outcome.code == 0, outcome.err
        return json.loads(outcome.out)

    return report
