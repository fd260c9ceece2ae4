"""How long it takes to find the edge under the pointer, and to list, sort and search the table of edges.

python -m tests.benchmarks.edge_pointing FILE...
"""

import os
import sys
import time

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from PySide6.QtCore import QPointF

import guiapp
from guiapp.drawing.application import application
from guiapp.drawing.edge_picking import edge_at
from guiapp.drawing.theme import LIGHT
from guiapp.drawing.viewport import Viewport
from guiapp.formats.partitions import Assignment
from guiapp.graph.scoring import Scoring
from guiapp.model.operations.open import begin
from guiapp.model.tables.edges import edge_table
from guiapp.model.tables.tables import TableSubject, View, listed
from guiapp.runtime.work import finish
from guiapp.session.job_runner import wait_for_workers
from guiapp.session.loaded_document import prepare
from guiapp.session.workspace import Workspace


def timed(what, act):
    began = time.process_time()
    result = act()
    print(f"  {what:44}{1000 * (time.process_time() - began):8.1f}")
    return result


def measure(path):
    graph = guiapp.read_graph(path)
    placed = graph.placed(np.random.default_rng(0).random((graph.node_count, 2)))
    given = Assignment(np.arange(graph.node_count, dtype=np.int32) % 20)
    workspace = Workspace(finish(prepare(begin(placed, Scoring(), 0, given))))
    document, edges, view = workspace.document, workspace.edges, Viewport(1000, 700, 0.5, 0.5, 600)
    print(f"{len(graph.rows.ends):,} listed edges: ms of CPU. On a worker:")
    for where, pixel in (("in a tangle", QPointF(500, 350)), ("at the rim", QPointF(205, 55))):
        job = edge_at(document.scene(LIGHT), view, pixel)
        timed(f"look for an edge {where}", lambda job=job: finish(job))
    subject = TableSubject(document.graph, document.partition, document.state.objective, document.styles)
    table = timed("make the table", lambda: finish(edge_table(subject)))
    for asked in (View(sorted_by="source"), View(sorted_by="weight"), View("between 12", "source")):
        timed(f"list by {asked.sorted_by} {asked.text}", lambda asked=asked: finish(listed(table, asked)))
    print("On the GUI thread:")
    timed("select an edge", lambda: edges.select(np.array([5])))
    timed("name it for deletion", lambda: edges.chosen.removal())
    timed("select all", lambda: edges.select(np.arange(table.count)))
    timed("describe them", lambda: edges.chosen.weight_text)
    timed("name them for deletion", lambda: edges.chosen.removal())


if __name__ == "__main__":
    application()
    for path in sys.argv[1:]:
        measure(path)
    wait_for_workers()
