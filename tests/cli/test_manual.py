"""The examples in docs/cli.md run in order, and print what the page says."""

import re
import shlex
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[2] / "docs" / "cli.md").read_text(encoding="utf-8")


@pytest.mark.usefixtures("qapp")
def test_examples(run):
    blocks = re.findall(r"(?s)```(sh|text)\n(.*?)```", MANUAL)
    assert len(blocks) > 5
    for kind, block in blocks:
        if kind == "sh":
            outcomes = [run("", *shlex.split(line)[1:]) for line in block.splitlines()]
            assert [each.err for each in outcomes if each.code] == []
        else:
            assert outcomes[-1].out == block


@pytest.mark.parametrize(
    "line",
    [
        "info",
        "detect",
        "compare club club",
        "significance --samples 2",
        "sweep --steps 2",
        "stability --runs 2",
        "convert -o out.gml",
    ],
)
def test_every_key_is_listed(report, line):
    command, *rest = line.split()
    assert [key for key in report(f"{command} karate.graphml", *rest) if f"`{key}`" not in MANUAL] == []
