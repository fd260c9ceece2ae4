"""How long an edit of the graph takes, how long it holds up the GUI thread, and what undo keeps of it.

    python -m tests.benchmarks.editing [EDGES...]

Only the document is at work, so the canvas's drawing is not counted.
"""

import gc
import os
import sys
import time
import tracemalloc

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from PySide6.QtCore import QCoreApplication

from guiapp.drawing.application import application
from guiapp.formats.partitions import Assignment
from guiapp.graph import edits
from guiapp.graph.editing.lookup import edges_between
from guiapp.graph.graph import Graph
from guiapp.graph.scoring import Scoring
from guiapp.model.operations.open import begin
from guiapp.runtime.work import finish
from guiapp.session.job_runner import wait_for_workers
from guiapp.session.loaded_document import prepare
from guiapp.session.workspace import Workspace

EDITS = {
    "add a node": lambda graph, turn: edits.AddNodes(places=((0.5, 0.5),), community=0),
    "add an edge": lambda graph, turn: edits.AddEdges((str(turn),), ("500",)),
    "delete an edge": lambda graph, turn: edits.RemoveEdges(edges_between(graph, graph.edges[:1])),
    "reweight": lambda graph, turn: edits.Reweight(edges_between(graph, graph.edges[:1]), (2.0 + turn,)),
    "delete a node": lambda graph, turn: edits.RemoveNodes((str(100 + turn),)),
    "merge": lambda graph, turn: edits.MergeNodes((str(200 + turn),), ("501",)),
    "rename": lambda graph, turn: edits.RenameNodes((str(300 + turn),), (str(10**9 - turn),)),
}


def timed(workspace, act):
    """Milliseconds until it is done, and those that the GUI thread spent on it in one go."""
    began, held = time.perf_counter(), 0.0
    while act is not None:
        before = time.thread_time()
        act()
        held = max(held, time.thread_time() - before)
        act = QCoreApplication.processEvents if workspace.jobs.running else None
        time.sleep(0.001 * (act is not None))
    return 1000 * (time.perf_counter() - began), 1000 * held


def measure(edges):
    random = np.random.default_rng(0)
    graph = Graph.from_edges(random.integers(edges // 10, size=(edges, 2)))
    given = Assignment(np.arange(graph.node_count, dtype=np.int32) % 20)
    placed = graph.placed(random.random((graph.node_count, 2)))
    workspace = Workspace(finish(prepare(begin(placed, Scoring(), 0, given))))
    workspace.jobs.failed.connect(print)

    def make(name, turn):
        edit = EDITS[name](workspace.document.graph, turn)
        return timed(workspace, lambda: workspace.edits.make(edit))

    times = {name: [make(name, turn) for turn in range(3)] for name in EDITS}
    times["undo"] = [timed(workspace, workspace.edits.undo) for _ in range(5)]
    print(f"{edges:,} edges: median ms until done, and on the GUI thread")
    for name, each in times.items():
        print("  {:16}{:8.1f}{:8.1f}".format(name, *np.median(each, axis=0)))
    tracemalloc.start()
    held = []
    for turn in range(3, 6):
        for name in EDITS:
            make(name, turn)
        gc.collect()
        held.append(tracemalloc.get_traced_memory()[0] / 1e6)
    tracemalloc.stop()
    print(
        f"  the open graph holds {held[0]:.1f} MB, and an edit {(held[2] - held[0]) / 2 / len(EDITS):.3f} MB"
    )


if __name__ == "__main__":
    application()
    for count in map(int, sys.argv[1:] or ["10000", "1000000"]):
        measure(count)
    wait_for_workers()
