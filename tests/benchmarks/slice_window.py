"""How long a change of slice and a drag hold up the window, and how soon the picture follows.

python -m tests.benchmarks.slice_window [EDGES...]

"At once" is straight after an edit, when no slice has been drawn ahead. A jump to a far slice costs the same.
"""

import os
import sys
import time

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from PySide6.QtCore import QCoreApplication

from guiapp.drawing.application import application
from guiapp.graph.provenance import Slicing
from guiapp.model.generation import TIME_COLUMN
from guiapp.model.generators import DRIFTING_GROUPS
from guiapp.model.operations.lay_out import laid_out
from guiapp.model.samples import Sample
from guiapp.runtime import kernels, warmup
from guiapp.session.job_runner import wait_for_workers
from guiapp.ui.launch import open_window


def start(edges):
    slices = 100 if edges >= 100_000 else 5
    size = edges // slices // 5 // 10

    def make():
        return DRIFTING_GROUPS.make(groups=10, size=size, slices=slices, degree=10.0)

    return (yield from laid_out((yield from Sample("Drifting", make, Slicing(TIME_COLUMN)).begin())))


def timed(window, act):
    """Milliseconds on the GUI thread for the act itself, and until its complete picture is painted."""
    began, before, picture = time.perf_counter(), time.thread_time(), window.canvas.picture
    act()
    held = time.thread_time() - before
    while picture.frame() is None or not picture.frames.is_current:
        QCoreApplication.processEvents()
        time.sleep(0.001)
    window.canvas.repaint()
    return 1000 * held, 1000 * (time.perf_counter() - began)


def rest(window):
    """As a reader does, who looks at a slice before going on."""
    while window.canvas.picture.nearby_slices.is_busy:
        QCoreApplication.processEvents()
        time.sleep(0.001)


def measure(edges):
    window = open_window(start(edges))
    document, drag = window.document, window.workspace.drag
    count, communities = len(document.graph.slices), document.partition.communities.tolist()
    timed(window, lambda: document.set_moves_onwards(True))
    # Kernels that are still loading hold the GIL, which would be timed too.
    warmup.load_in_background()
    for module in list(kernels.modules.values()):
        module.background_load.wait()
    times = {name: [] for name in ("step at once", "step after a rest", "pick up", "aim", "drop")}
    for turn in range(1, 10):
        for name in ("step at once", "step after a rest"):
            index = document.on_show.index
            index += 1 if index + 1 < count else -1
            times[name].append(timed(window, lambda index=index: document.slice_selection.show_slice(index)))
            rest(window)
        document.on_show.select(np.array([turn]))
        others = [
            each for each in communities if each != document.partition.membership[document.selection[0]]
        ]
        times["pick up"].append(timed(window, lambda: drag.begin(document.selection)))
        times["aim"].append(timed(window, lambda others=others: drag.aim(others[0])))
        times["drop"].append(timed(window, lambda: drag.drop(np.zeros(2))))
    print(
        f"{document.graph.edge_count:,} edges in {count} slices: median ms on the GUI thread, and until drawn"
    )
    for name, each in times.items():
        print("  {:20}{:8.1f}{:8.1f}".format(name, *np.median(each, axis=0)))
    document.undo_stack.setClean()
    window.close()


if __name__ == "__main__":
    application()
    for count in map(int, sys.argv[1:] or ["10000", "1000000"]):
        measure(count)
    wait_for_workers()
