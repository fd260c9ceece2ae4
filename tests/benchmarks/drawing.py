"""Time a full redraw beside pyqtgraph's GraphItem, or time graphs of awkward shapes.

    python -m tests.benchmarks.drawing GRAPH...
    python -m tests.benchmarks.drawing --awkward [--nodes COUNT]

Both programs draw the same positions and node colours at 1400 × 900 pixels, from new data each time.
GraphItem has grey edges and no antialiasing, which is its fastest. Coterie's edges are tinted and smooth.
"marks" is nodes, edges and labels, and "with regions" adds the outlines, which GraphItem does not have.
"repaint" is GraphItem's without new data, which is what each of its frames costs.
"""

import argparse
import statistics
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage, QPainter

from guiapp.drawing.application import application
from guiapp.drawing.painter import Medium, paint_scene
from guiapp.drawing.scene import Scene
from guiapp.drawing.sizes import Sizes
from guiapp.drawing.theme import LIGHT, qcolour
from guiapp.drawing.viewport import Viewport
from guiapp.formats.read import read_graph
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Partition
from guiapp.graph.scoring import Scoring
from guiapp.layout.engine import lay_out
from guiapp.layout.kinds import LayoutKind
from guiapp.model.operations.open import begin
from guiapp.pictures.figures import scene_of
from guiapp.runtime import kernels
from guiapp.runtime.work import finish

WIDTH, HEIGHT = 1400, 900


def milliseconds(work, repeats):
    def once():
        started = time.perf_counter()
        work()
        return 1000 * (time.perf_counter() - started)

    return statistics.median(once() for _ in range(repeats))


def redraw(scene, zoom=1.0):
    """With new positions, so that nothing worked out for an earlier picture can be used."""
    scene = replace(scene, positions=scene.positions.copy())
    view = Viewport(WIDTH, HEIGHT).fitted(scene.sizes.framing(scene.positions), 30)
    image = QImage(WIDTH, HEIGHT, QImage.Format.Format_RGB32)
    image.fill(qcolour(scene.theme.canvas))
    with QPainter(image) as painter:
        finish(paint_scene(painter, scene, replace(view, scale=view.scale * zoom), Medium(1.0)))


def graph_item(scene):
    """Two functions: one draws from new data, and the other only repaints."""
    import pyqtgraph as pg

    widget, item = pg.GraphicsLayoutWidget(size=(WIDTH, HEIGHT)), pg.GraphItem()
    widget.addViewBox(lockAspect=True).addItem(item)
    widget.show()
    brushes = {colour: pg.mkBrush(qcolour(colour)) for colour in np.unique(scene.colours).tolist()}
    of_nodes = [brushes[colour] for colour in scene.colours.tolist()]

    def draw():
        item.setData(pos=scene.positions, adj=scene.graph.edges, size=4, symbolBrush=of_nodes, symbolPen=None)
        widget.grab()

    draw()
    return draw, widget.grab


def compare(paths):
    print(
        f"{'Milliseconds':32}{'edges':>10}{'repaint':>11}{'GraphItem':>11}{'marks':>16}{'with regions':>16}"
    )
    for path in paths:
        scene = finish(scene_of(finish(begin(finish(read_graph(path)), Scoring())), LIGHT))
        peer, repaint = (milliseconds(each, 5) for each in graph_item(scene))
        ours = [
            milliseconds(lambda each=each: redraw(each), 11)
            for each in (replace(scene, with_regions=False), scene)
        ]
        figures = "".join(f"{each:9.0f} {peer / each:5.1f}×" for each in ours)
        print(f"{path.name:32}{scene.graph.edge_count:10,}{repaint:11.0f}{peer:11.0f}{figures}", flush=True)


def awkward_graphs(count):
    """Each shape's name, pairs and membership."""
    nodes, random = np.arange(count), np.random.default_rng(0)
    yield "hub", np.column_stack([0 * nodes[1:], nodes[1:]]), nodes % 5
    yield "path", np.column_stack([nodes[:-1], nodes[1:]]), nodes // 100
    yield "pairs", nodes[: count // 2 * 2].reshape(-1, 2), nodes[: count // 2 * 2] // 2
    yield "lone nodes", np.column_stack([nodes, nodes]), nodes
    others = random.integers(count, size=count)
    yield "tiny communities", np.column_stack([nodes, others]), nodes // 5


def time_awkward(count):
    titles = "layout", "grouped", "draw", "zoom 5000", "one point"
    print(f"Milliseconds at {count:,} nodes\n{'':18}" + "".join(f"{title:>11}" for title in titles))
    for name, pairs, membership in awkward_graphs(count):
        print(f"{name:18}" + "".join(f"{each:11.0f}" for each in _time_shape(pairs, membership)), flush=True)


def _time_shape(pairs, membership):
    graph, layouts = Graph.from_edges(pairs), []
    partition = Partition.of(ScoredNetwork.of(graph, Scoring()), membership)
    for kind in (LayoutKind.FORCE_ATLAS_2, LayoutKind.GROUPED):
        job = lay_out(partition.network, kind, 0, partition.membership)
        yield milliseconds(lambda job=job: layouts.append(finish(job)), 1)
    for positions, zoom in ((layouts[0], 1), (layouts[0], 5000), (0 * layouts[0], 1)):
        scene = Scene(graph, partition, positions, Sizes.of(graph, positions))
        yield milliseconds(lambda scene=scene, zoom=zoom: redraw(scene, zoom), 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, metavar="GRAPH")
    parser.add_argument("--awkward", action="store_true")
    parser.add_argument("--nodes", type=int, default=500_000)
    arguments = parser.parse_args()
    if not (arguments.paths or arguments.awkward):
        parser.error("Name a graph, or give --awkward.")
    application(offscreen=True)
    for module in list(kernels.modules.values()):
        module.load()
    if arguments.paths:
        compare(arguments.paths)
    if arguments.awkward:
        time_awkward(arguments.nodes)


if __name__ == "__main__":
    main()
