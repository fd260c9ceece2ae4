"""Time every feature through the real window, and note the longest that the window was unable to answer.

    python -m tests.benchmarks.window [FILE...] [--edges 100 10000 1000000 10000000] [--only FEATURE...]

Each graph gets a process of its own. A feature's time runs until its workers are done and the picture is
complete. A frame is one pointer event and the painting that follows it; the 95th percentile is given.
The peak is the process's so far. With no display, Qt is offscreen. Above two million edges, the null test
and the sweep run only when --only names them.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from guiapp.detection.registry import LEIDEN, LOUVAIN
from guiapp.drawing.figure import FigureOptions
from guiapp.drawing.theme import LIGHT
from guiapp.graph import edits
from guiapp.graph.filters import Filters
from guiapp.layout.kinds import LayoutKind
from guiapp.pictures.web.page import PageOptions
from guiapp.quality.registry import OBJECTIVES
from guiapp.session import by_hand
from guiapp.ui.export.choices import PageChoices
from tests.benchmarks import generated
from tests.benchmarks.window_bench import Bench, circle, peak
from tests.ui.user import LEFT, NONE

_SLOW_CHECKS_UP_TO = 2_000_000


def open_and_lay_out(bench):
    bench.window.opener.open(bench.path)


def hover(bench):
    """Given a widget and no button, QTest only warps the cursor, and the event may come after the frame."""
    for point in circle(bench.canvas):
        bench.frame(QTest.mouseMove, bench.window.windowHandle(), bench.canvas.mapTo(bench.window, point))


def pan(bench):
    bench.drag(QPoint(5, 300))
    bench.canvas.camera.follow()


def zoom(bench):
    for factor in [1.15] * 30 + [1 / 1.15] * 30:
        bench.frame(lambda factor=factor: bench.canvas.camera.zoom(factor, ease=False))
    bench.canvas.camera.follow()


def drag_one_node(bench):
    bench.drag(bench.canvas.point_of(bench.hub))


def drag_under(objective):
    def feature(bench):
        bench.workspace.choose_objective(objective)
        bench.wait()
        drag_one_node(bench)
        bench.wait()
        bench.command("undo")
        bench.wait()
        bench.command("undo")

    feature.__name__ = f"drag_under_{objective}"
    return feature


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


def profiles(bench):
    partition = bench.document.partition
    for nodes in ([bench.hub], partition.members(int(partition.sizes.argmax())), np.arange(0)):
        bench.document.select(nodes)
        bench.idle(200)
        bench.wait()


def full_tables(bench):
    """Exact betweenness would take hours, so a table is closed before it has all its measures."""
    for title in ("Communities", "Nodes", "Edges"):
        page = bench.window.side.show_table(title)
        while page.grid.rows.table is None:
            bench.idle(10)
        page.grid.horizontalHeader().sectionClicked.emit(1)
        bench.idle(1000)
    bench.window.wide.put_away()


def pages(bench):
    for name in ("explain", "matrix"):
        bench.command(name)
        bench.idle(300)
        bench.wait()
    bench.window.wide.put_away()


def attributes(bench):
    nodes = bench.document.graph.ranking[:1000].tolist()
    names = tuple(str(bench.document.graph.names[node]) for node in nodes)
    for edit in (
        edits.ChangeColumn("kind", "text"),
        edits.SetNodeValues("kind", names, tuple("abc"[node % 3] for node in nodes)),
    ):
        bench.workspace.edits.make(edit)
    bench.wait()
    for act in (partial(bench.command, "attributes"), partial(bench.document.colour_by_attribute, "kind")):
        act()
        bench.idle(300)
        bench.wait()
    bench.window.side.show_tab("Communities")
    bench.command("undo")


def edit_and_undo(bench):
    bench.workspace.edits.make(edits.RemoveNodes((str(bench.document.graph.names[bench.hub]),)))
    bench.wait()
    bench.command("undo")


def present(bench):
    for _ in range(2):
        bench.command("present")
        bench.idle(300)
        bench.wait()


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


def export_page(bench):
    choices = PageChoices(LIGHT, FigureOptions(), PageOptions())
    bench.window.exporter.export_figure(bench.folder / "page.html", choices)


def export_membership(bench):
    bench.window.exporter.export_data(bench.folder / "membership.csv")


FEATURES = [
    *(open_and_lay_out, hover, pan, zoom, drag_one_node),
    *(drag_under(name) for name, kind in OBJECTIVES.items() if not kind.is_usual),
    *(drag_10000_nodes, undo, drag_during_layout),
    *(drag_during_a_run, louvain, scrub, collapse, expand, merge, split, suggest, search, node_table, sort),
    *(profiles, full_tables, pages, attributes, edit_and_undo, present),
    *(regions_and_labels, direction, filter_and_undo, null_test, sweep, autosave, save),
    *(export_png, export_pdf, export_page, export_membership),
]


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
                    pool.apply(generated.write_heavy_tailed, (generated_path, path))
                path = generated_path
            subprocess.run([sys.executable, "-m", __spec__.name, path, "--only", *arguments.only], check=True)


if __name__ == "__main__":
    main()
