"""How soon a profile is on screen, and how long it holds up the GUI thread.

    python -m tests.benchmarks.profiles [GRAPH...]

Without a file, the graphs are random, with 10,000 and a million edges and two attributes. Only the profile
is on screen, so the canvas's work is not counted.
"""

import os
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
import pyarrow as pa
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from guiapp.drawing.application import application
from guiapp.formats.read import read_graph
from guiapp.graph.graph import Graph
from guiapp.graph.scoring import Scoring
from guiapp.model.operations.open import begin
from guiapp.runtime.work import finish
from guiapp.session import by_hand
from guiapp.session.job_runner import wait_for_workers
from guiapp.session.loaded_document import prepare
from guiapp.session.workspace import Workspace
from guiapp.ui.look import Look
from guiapp.ui.profile.panel import ProfilePanel

RANDOM = np.random.default_rng(0)


def in_ten_groups(edges):
    count = edges // 10
    firsts = np.arange(edges) % count
    seconds = (firsts + RANDOM.integers(count // 10, size=edges) * 10 + (RANDOM.random(edges) < 0.2)) % count
    groups = np.arange(count) % 10
    columns = {"kind": pa.array(groups // 2), "age": pa.array(RANDOM.normal(40 + 2 * groups, 5))}
    return replace(Graph.from_edges(np.column_stack([firsts, seconds])), node_attributes=columns)


def time_profiles(graph):
    start = finish(prepare(begin(graph.placed(RANDOM.random((graph.node_count, 2))), Scoring())))
    window = QWidget()
    workspace = Workspace(start, window)
    panel, document = ProfilePanel(workspace, Look(window)), workspace.document
    QVBoxLayout(window).addWidget(panel)
    window.resize(350, 400)
    window.show()
    QTest.qWait(1000)

    def timed(act):
        before, began = panel.profiles.shown, time.perf_counter()
        act()
        QApplication.processEvents()
        longest = time.perf_counter() - began
        while panel.profiles.shown is before:
            time.sleep(0.001)
            resumed = time.perf_counter()
            QApplication.processEvents()
            longest = max(longest, time.perf_counter() - resumed)
        QApplication.processEvents()
        return time.perf_counter() - began, longest

    def measure(title, act, choices):
        times, stalls = 1000 * np.array([timed(partial(act, each)) for each in choices]).T
        waits = f"first {times[0]:5.0f} ms   median {np.median(times):5.1f} ms"
        print(f"{title:22} {waits}   stall {stalls.max():4.0f} ms")

    print(f"{graph.node_count:,} nodes, {graph.edge_count:,} edges")
    largest = np.argsort(-document.partition.sizes)[:8].tolist()
    measure("select a community", document.select, map(document.partition.members, largest))
    measure(
        "edit it",
        lambda node: by_hand.assign(document, node, largest[-1]),
        document.partition.members(largest[0])[:5, None],
    )
    measure("select half, or none", document.select, [np.arange(0, graph.node_count, 2), np.arange(0)] * 3)
    measure("hover over a hub", panel.profiles.hover, graph.ranking[:20, None])
    wait_for_workers()
    window.close()


if __name__ == "__main__":
    application()
    sys.setswitchinterval(0.0005)
    given = (finish(read_graph(Path(each))) for each in sys.argv[1:])
    for each in given if sys.argv[1:] else map(in_ten_groups, (10_000, 1_000_000)):
        time_profiles(each)
