"""How long the tables, the list and Find hold up the GUI thread, and how soon they answer.

    python -m tests.benchmarks.tables [GRAPH]

Without a file, the graph has a million labelled nodes and starts in 500,000 communities. Only the panels
and Find are on screen, so the canvas's work is not counted.
"""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
import pyarrow as pa
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QVBoxLayout, QWidget

from guiapp.drawing.application import application
from guiapp.formats.partitions import Assignment
from guiapp.formats.read import read_graph
from guiapp.formats.values import joined, numerals
from guiapp.graph.graph import Graph
from guiapp.graph.scoring import Scoring
from guiapp.model.operations.open import begin
from guiapp.runtime.work import finish
from guiapp.session.job_runner import JobRunner, wait_for_workers
from guiapp.session.loaded_document import prepare
from guiapp.session.workspace import Workspace
from guiapp.ui.finder import Finder
from guiapp.ui.look import Look
from guiapp.ui.panels.side import SidePanel
from guiapp.ui.panels.wide import WidePlace

NODES = 1_000_000
RANDOM = np.random.default_rng(0)


def opening(path):
    if path:
        graph, given = finish(read_graph(Path(path))), None
    else:
        pairs = np.column_stack([np.arange(2 * NODES) % NODES, RANDOM.integers(NODES, size=2 * NODES)])
        columns = {"label": joined("Émile ", numerals(0, NODES)), "age": pa.array(np.arange(NODES) % 90)}
        graph = replace(Graph.from_edges(pairs), node_attributes=columns)
        given = Assignment(np.arange(NODES, dtype=np.int32) // 2)
    return finish(prepare(begin(graph.placed(RANDOM.random((graph.node_count, 2))), Scoring(), 0, given)))


def main(path=None):
    application()
    start, window = opening(path), QWidget()
    look, workspace = Look(window), Workspace(start, window)
    wide = WidePlace(look)
    side, finder, document = SidePanel(workspace, look, wide), Finder(workspace.document), workspace.document
    layout, count = QVBoxLayout(window), document.graph.node_count
    layout.addWidget(finder)
    layout.addWidget(side)
    layout.addWidget(wide.splitter)
    window.resize(1000, 1000)
    window.show()
    QTest.qWait(300)
    sys.setswitchinterval(0.0005)

    def measure(title, act):
        began = time.perf_counter()
        act()
        longest = time.perf_counter() - began
        for _ in range(3):
            while True:
                before = time.perf_counter()
                QApplication.processEvents()
                time.sleep(0.001)
                longest = max(longest, time.perf_counter() - before)
                if not any(each.running for each in window.findChildren(JobRunner)):
                    break
        print(f"{title:32} stall {1000 * longest:5.0f} ms   done in {time.perf_counter() - began:5.2f} s")

    def select(nodes):
        """As `Document.select`, without the time that it takes to sort the nodes."""
        document.selection = nodes
        document.selection_changed.emit()

    def click_fold():
        rows = side.communities.rows
        side.communities.clicked.emit(rows.index(int(rows.communities.argmin()), 0))

    def sort(sheet, section):
        sheet.grid.horizontalHeader().sectionClicked.emit(section)

    print(f"{count:,} nodes, {len(document.partition.communities):,} communities")
    scattered, menu = np.arange(0, count, 2), QMenu(window)
    measure("refresh the list", document.partition_changed.emit)
    measure("unfold the list", click_fold)
    measure("refresh it unfolded", document.partition_changed.emit)
    measure("fold the list", click_fold)
    measure("partition menu", lambda: side.partitions.fill(menu))
    for size in (1, 10_000, count):
        measure(f"options of {size:,} nodes", lambda size=size: select(np.arange(size)))
    select(np.arange(0))
    for text in ("1", "2"):
        measure(f"find, typing {text}", lambda text=text: QTest.keyClicks(finder, text))
    QTest.keyClick(finder, Qt.Key.Key_Escape)
    measure("open the Nodes tab", lambda: side.show_tab("Nodes"))
    for section, title in ((0, "label"), (1, "community"), (3, "share leaving")):
        measure(f"sort by {title}", lambda section=section: sort(side.nodes, section))
    measure("select every other node", lambda: select(scattered))
    measure("copy them", side.nodes.copy)
    measure("scroll to the end", side.nodes.grid.scrollToBottom)
    measure("filter", lambda: side.nodes.filter.setText("12"))
    measure("clear the filter", side.nodes.filter.clear)
    measure("select all rows", side.nodes.grid.selectAll)
    measure("open the community table", side.show_table)
    measure("sort by conductance", lambda: sort(side.show_table(), 4))
    measure("fill the wide node table", lambda: side.show_table("Nodes"))
    measure("filter by a measure", lambda: side.show_table("Nodes").filter.setText("core > 2"))
    wait_for_workers()


if __name__ == "__main__":
    main(*sys.argv[1:])
