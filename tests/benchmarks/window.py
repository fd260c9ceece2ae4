"""Time every feature through the real window, and note the longest that the window was unable to answer.

    python -m tests.benchmarks.window [FILE...] [--edges 100 10000 1000000 10000000] [--only FEATURE...]

Each graph gets a process of its own. A feature's time runs until its workers are done and the picture is
complete. A frame is one pointer event and the painting that follows it; the 95th percentile is given.
The peak is the process's so far. With no display, Qt is offscreen. Above two million edges, the null test
and the sweep run only when --only names them.
"""

import argparse
import gc
import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # as the command does

import numpy as np
import pyarrow as pa
import pyarrow.csv
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from guiapp.detection.registry import LEIDEN, LOUVAIN
from guiapp.drawing.application import application
from guiapp.graph.filters import Filters
from guiapp.layout.kinds import LayoutKind
from guiapp.model.samples import KARATE_CLUB
from guiapp.runtime import kernels, warmup
from guiapp.runtime.allocator import return_large_blocks
from guiapp.session import by_hand
from guiapp.session.job_runner import JobRunner
from guiapp.ui import launch
from tests.benchmarks import generated
from tests.ui.user import LEFT, NONE

_SLOW_CHECKS_UP_TO = 2_000_000


class Bench:
    def __init__(self, path, folder):
        self.path, self.folder = path, folder
        application()
        self.window = launch.open_window(KARATE_CLUB.begin())
        self.window.resize(1400, 900)
        self.workspace, self.document, self.canvas = (
            self.window.workspace,
            self.window.document,
            self.window.canvas,
        )
        self.frames, self.stall, self._beat = [], 0.0, time.perf_counter()
        self._heart = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self._note_stall)
        self._heart.start()
        self.wait()
        warmup.load_in_background()
        for module in list(kernels.modules.values()):
            module.background_load.wait()
        # As the command does.
        return_large_blocks()
        gc.freeze()

    def _note_stall(self):
        before, self._beat = self._beat, time.perf_counter()
        self.stall = max(self.stall, self._beat - before)

    def idle(self, milliseconds):
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def wait(self):
        everyones, picture = self.window.findChildren(JobRunner), self.canvas.picture
        while True:
            self.idle(3)
            is_busy = any(jobs.running for jobs in everyones) or picture.collapsing.is_running
            if not is_busy and picture.frame() and picture.frames.is_current:
                return

    def measure(self, feature):
        self.frames, self.stall = [], 0.0
        began = self._beat = time.perf_counter()
        feature(self)
        self.wait()
        seconds = time.perf_counter() - began
        frame = f"{1000 * np.percentile(self.frames, 95):10.1f}" if self.frames else " " * 10
        title = feature.__name__.replace("_", " ")
        print(
            f"  {title:<22}{1000 * seconds:10,.0f}{1000 * self.stall:10.0f}{frame}{peak() / 1e6:10,.0f}",
            flush=True,
        )

    def frame(self, action, *arguments):
        began = time.perf_counter()
        action(*arguments)
        QApplication.processEvents()
        self.frames.append(time.perf_counter() - began)
        self.idle(12)

    def sweep_pointer(self, widget, points):
        for point in points:
            self.frame(
                QTest.mouseEvent, QTest.MouseAction.MouseMove, widget, Qt.MouseButton.NoButton, NONE, point
            )

    def drag(self, start):
        QTest.mousePress(self.canvas, LEFT, NONE, start)
        self.sweep_pointer(self.canvas, circle(self.canvas))
        QTest.mouseRelease(self.canvas, LEFT, NONE, circle(self.canvas)[-1])

    def command(self, name):
        self.window.commands[name].trigger()

    @property
    def hub(self):
        return int(self.document.graph.ranking[0])


def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def circle(widget):
    turns, middle = np.linspace(0, 2 * np.pi, 60), widget.rect().center()
    return [middle + QPoint(round(260 * np.cos(turn)), round(170 * np.sin(turn))) for turn in turns]


def open_and_lay_out(bench):
    bench.window.opener.open(bench.path)


def hover(bench):
    bench.sweep_pointer(bench.canvas, circle(bench.canvas))


def pan(bench):
    bench.drag(QPoint(5, 300))
    bench.canvas.camera.follow()


def zoom(bench):
    for factor in [1.15] * 30 + [1 / 1.15] * 30:
        bench.frame(lambda factor=factor: bench.canvas.camera.zoom(factor, ease=False))
    bench.canvas.camera.follow()


def drag_one_node(bench):
    bench.drag(bench.canvas.point_of(bench.hub))


def drag_10000_nodes(bench):
    bench.document.select(bench.document.graph.ranking[:10_000])
    bench.drag(bench.canvas.point_of(bench.hub))


def undo(bench):
    bench.command("undo")
    bench.command("select-none")


def drag_during_layout(bench):
    bench.workspace.layouts.lay_out(LayoutKind.FORCE_ATLAS_2)
    bench.idle(150)
    drag_one_node(bench)


def drag_during_a_run(bench):
    bench.workspace.runs.run(LEIDEN, seed=1)
    drag_one_node(bench)


def louvain(bench):
    bench.workspace.runs.run(LOUVAIN, seed=2)


def scrub(bench):
    bench.window.timeline.set_open(True)
    QTest.qWait(100)
    view = bench.window.timeline.curve.viewport()
    QTest.mousePress(view, LEFT, NONE, QPoint(50, 30))
    bench.sweep_pointer(view, [QPoint(round(x), 30) for x in np.linspace(50, view.width(), 80)])
    QTest.mouseRelease(view, LEFT, NONE, QPoint(view.width(), 30))


def collapse(bench):
    bench.command("community-graph")


def expand(bench):
    bench.command("go-back")


def merge(bench):
    by_hand.merge(
        bench.document,
        [int(bench.document.partition.communities[-1])],
        int(bench.document.partition.communities[0]),
    )


def split(bench):
    bench.workspace.runs.subdivide(int(bench.document.partition.sizes.argmax()))


def suggest(bench):
    bench.command("suggest")


def search(bench):
    QTest.keyClicks(bench.window.finder, "12")
    bench.wait()
    QTest.keyClick(bench.window.finder, Qt.Key.Key_Escape)
    bench.canvas.camera.follow()


def node_table(bench):
    bench.window.side.show_tab("Nodes")


def sort(bench):
    bench.window.side.nodes.grid.horizontalHeader().sectionClicked.emit(2)
    bench.wait()
    bench.window.side.show_tab("Communities")


def regions_and_labels(bench):
    appearance = bench.document.state.appearance
    bench.document.set_appearance(replace(appearance, regions=False, labels=False))
    bench.document.set_appearance(appearance)


def direction(bench):
    bench.workspace.switch(directed=True)
    bench.wait()
    bench.workspace.switch(directed=False)


def filter_and_undo(bench):
    bench.workspace.set_filters(Filters(core=2, largest_component=True))
    bench.wait()
    bench.command("undo")


def null_test(bench):
    bench.command("test-significance")


def sweep(bench):
    bench.command("sweep-resolution")


def autosave(bench):
    bench.window.saver.autosave.save_soon()
    bench.idle(5)


def save(bench):
    bench.window.saver.save_to(bench.folder / "work.coterie")


def export_png(bench):
    bench.window.exporter.export_figure(bench.folder / "figure.png")


def export_pdf(bench):
    bench.window.exporter.export_figure(bench.folder / "figure.pdf")


def export_membership(bench):
    bench.window.exporter.export_data(bench.folder / "membership.csv")


FEATURES = [
    *(open_and_lay_out, hover, pan, zoom, drag_one_node, drag_10000_nodes, undo, drag_during_layout),
    *(drag_during_a_run, louvain, scrub, collapse, expand, merge, split, suggest, search, node_table, sort),
    *(regions_and_labels, direction, filter_and_undo, null_test, sweep, autosave, save),
    *(export_png, export_pdf, export_membership),
]


def write_generated(path, edge_count):
    random = np.random.default_rng()
    pairs, _ = generated.heavy_tailed(random, edge_count)
    pairs = generated.shuffled(random, pairs)
    pyarrow.csv.write_csv(pa.table(list(pairs.T), ["source", "target"]), path)


def measure_all(path, only):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["COTERIE_DATA_DIR"] = folder
        bench = Bench(path, Path(folder))
        print(f"{path.name:<24}{'total ms':>10}{'stall ms':>10}{'frame ms':>10}{'peak MB':>10}", flush=True)
        for feature in FEATURES:
            is_slow = feature in (null_test, sweep) and bench.document.graph.edge_count > _SLOW_CHECKS_UP_TO
            if feature is open_and_lay_out or feature.__name__ in only or not (only or is_slow):
                bench.measure(feature)
        graph = bench.document.graph
        size = f"{graph.node_count:,} nodes, {graph.edge_count:,} edges"
        print(f"  {size}, {peak() / graph.edge_count:,.0f} bytes an edge")
        bench.document.undo_stack.setClean()
        bench.window.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--edges", nargs="*", type=int, default=[], help="sizes of generated graphs")
    parser.add_argument(
        "--only", nargs="*", default=[], choices=[each.__name__ for each in FEATURES], metavar="FEATURE"
    )
    arguments = parser.parse_args()
    if len(arguments.paths) == 1 and not arguments.edges:
        measure_all(arguments.paths[0], arguments.only)
        return
    with tempfile.TemporaryDirectory() as folder:
        for path in [*arguments.paths, *arguments.edges]:
            if isinstance(path, int):
                generated_path = Path(folder, f"generated-{path}.csv")
                # Elsewhere, because a process counts its parent's memory in its own peak.
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    pool.apply(write_generated, (generated_path, path))
                path = generated_path
            subprocess.run([sys.executable, "-m", __spec__.name, path, "--only", *arguments.only], check=True)


if __name__ == "__main__":
    main()
