"""The alluvial diagram of a million edges in a hundred slices: on its worker, and on the GUI thread.

python -m tests.benchmarks.alluvial [GROUPS...]
"""

import os
import sys
import time

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from PySide6.QtCore import QCoreApplication, QPointF

from guiapp.drawing.application import application
from guiapp.graph.provenance import Slicing
from guiapp.model.generation import TIME_COLUMN
from guiapp.model.generators import DRIFTING_GROUPS
from guiapp.model.operations.lay_out import laid_out
from guiapp.model.samples import Sample
from guiapp.session import by_hand
from guiapp.session.job_runner import wait_for_workers
from guiapp.ui.launch import open_window


def start(groups):
    def make():
        return DRIFTING_GROUPS.make(groups=groups, size=4000 // groups, slices=100, degree=5.5)

    return (yield from laid_out((yield from Sample("Drifting", make, Slicing(TIME_COLUMN)).begin())))


def milliseconds(act, clock=time.thread_time):
    began = clock()
    act()
    return f"{1000 * (clock() - began):8.1f} ms"


def measure(groups):
    window = open_window(start(groups))
    document, view = window.document, window.slices.bar.diagram

    def settle():
        while not view.live.is_current or view.live.result is None:
            QCoreApplication.processEvents()
            time.sleep(0.001)

    settle()
    print(f"{document.graph.edge_count:,} edges, {len(document.partition.communities):,} communities")
    by_hand.assign(document, np.array([0]), document.unused_community())
    print("  until it follows an edit", milliseconds(settle, time.perf_counter))
    print(
        "  point at a ribbon       ",
        milliseconds(lambda: view.live.result.picture.part_at(QPointF(305, 70))),
    )
    for name, count in (("nothing", 0), ("a node", 1), ("500 nodes", 500)):
        document.select(np.arange(count))
        print(f"  paint with {name:13}", milliseconds(view.grab), "and again", milliseconds(view.grab))
    document.undo_stack.setClean()
    window.close()


if __name__ == "__main__":
    application()
    for count in map(int, sys.argv[1:] or ["20", "1000"]):
        measure(count)
    wait_for_workers()
