"""Random actions on the real window, none of which waits for the workers."""

import networkx as nx
import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox

from guiapp.graph.filters import EdgeFilter, Filters
from guiapp.graph.provenance import Slicing
from guiapp.model.operations.open import open_file, with_partition
from guiapp.model.operations.slicing import with_slicing
from guiapp.quality.registry import OBJECTIVES
from guiapp.session.loaded_document import prepare
from guiapp.ui.add_edges_dialog import AddEdgesDialog
from tests.session.graph_edits import random_edit
from tests.ui.user import CTRL, LEFT, NONE, SHIFT

# These close the window, or only take long.
_LEFT_OUT = ("quit", "sample-Large", "manual")


def write_graphs(folder):
    """Small, directed, disconnected, edgeless, two-mode, signed, timed, bad, and large enough for workers."""
    directed = nx.gnm_random_graph(40, 140, seed=1, directed=True)
    nx.set_edge_attributes(directed, {edge: sum(edge) % 5 for edge in directed.edges}, "weight")
    nx.set_edge_attributes(directed, {edge: 1 + edge[0] % 3 for edge in directed.edges}, "calls")
    nx.set_node_attributes(directed, {node: f"<i>{node % 3}" for node in directed}, "kind")
    directed.add_edge(3, 3, weight=2)
    two_mode, signed = (
        nx.bipartite.gnmk_random_graph(14, 20, 70, seed=4),
        nx.gnm_random_graph(30, 110, seed=5),
    )
    nx.set_edge_attributes(two_mode, {edge: 0.5 + sum(edge) % 3 for edge in two_mode.edges}, "weight")
    nx.set_edge_attributes(signed, {edge: (2, 1, -1)[sum(edge) % 3] for edge in signed.edges}, "weight")
    timed = nx.MultiDiGraph()
    for time in range(4):
        for a, b in nx.gnm_random_graph(24, 40, seed=time, directed=True).edges:
            timed.add_edge(a + 3 * time, b + 3 * time, time=time, weight=1 + a % 3)
    graphs = [
        directed,
        nx.gnm_random_graph(60, 45, seed=2),
        nx.empty_graph(3),
        nx.path_graph(2),
        nx.random_partition_graph([150] * 6, 0.06, 0.002, seed=3),
        two_mode,
        signed,
        timed,
    ]
    for index, graph in enumerate(graphs):
        graph.graph.clear()
        nx.write_graphml(graph, folder / f"graph-{index}.graphml")
    (folder / "graph-bad.csv").write_text("source,target,weight\na,b,heavy\n")


def _sliced(path):
    return (
        yield from with_partition((yield from with_slicing((yield from open_file(path)), Slicing("time"))))
    )


class Monkey:
    def __init__(self, user, dice, folder):
        self.user, self.window, self.dice, self.folder = user, user.window, dice, folder
        self.is_holding = False

    def act(self):
        """Returns the action's name."""
        weights = {
            self.command: 26,
            self.edit_menu: 4,
            self.edit_graph: 9,
            self.draw: 4,
            self.touch_edge: 5,
            self.paste: 1,
            self.edit_cell: 2,
            self.press: 10,
            self.move: 12,
            self.release: 10,
            self.click: 7,
            self.undo: 7,
            self.scrub: 7,
            self.run: 4,
            self.cancel: 2,
            self.filter: 3,
            self.resolution: 1,
            self.objective: 3,
            self.two_modes: 1,
            self.slice: 3,
            self.change_slice: 5,
            self.tab: 2,
            self.open: 3,
            self.save: 1,
            self.export: 1,
            self.resize: 1,
            self.escape: 1,
        }
        (action,) = self.dice.choices(list(weights), list(weights.values()))
        detail = action()
        QTest.qWait(self.dice.choice([0, 0, 1, 5, 25]))
        self.answer_dialogs()
        return f"{action.__name__} {detail or ''}"

    def place(self):
        canvas, positions = self.user.canvas, self.window.workspace.views.positions
        if len(positions) and self.dice.random() < 0.75:
            x, y = canvas.camera.viewport.to_pixels(positions[self.dice.randrange(len(positions))])
            if 0 < x < canvas.width() and 0 < y < canvas.height():
                return QPoint(round(x) or 1, round(y) or 1)
        return QPoint(self.dice.randrange(1, canvas.width() + 250), self.dice.randrange(1, canvas.height()))

    def command(self):
        actions = [
            each for each in self.window.findChildren(QAction) if each.objectName() and each.isEnabled()
        ]
        action = self.dice.choice([each for each in actions if not each.objectName().startswith(_LEFT_OUT)])
        # Opening something else ends whatever was building up, so it is made rarer.
        if not action.objectName().startswith(("sample", "lesson", "new")) or self.dice.random() < 0.25:
            action.trigger()
        return action.objectName()

    def edit_menu(self):
        name = self.dice.choice(
            ["move-to", "merge-into", "partitions", "keep-level", "from-attribute", "weight-column"]
        )
        text, action = self.dice.choice(list(self.user.menu(name).items()))
        action.trigger()
        return f"{name} {text}"

    def edit_graph(self):
        edit = random_edit(
            self.window.document.state.whole.without_slices, np.random.default_rng(self.dice.randrange(2**32))
        )
        self.window.workspace.edits.make(edit)
        return edit

    def draw(self):
        self.release()
        if not self.window.commands["draw"].isChecked():
            self.window.commands["draw"].trigger()
        self.user.click(self.place())
        self.user.drag(self.place(), self.place())
        if self.dice.random() < 0.7:
            self.window.commands["draw"].trigger()

    def touch_edge(self):
        self.release()
        canvas, scene = self.user.canvas, self.user.canvas.picture.scene
        if scene.graph.edge_count:
            ends = scene.positions[scene.graph.edges[self.dice.randrange(scene.graph.edge_count)]]
            x, y = np.clip(canvas.camera.viewport.to_pixels(ends.mean(axis=0)), 1, 2000)
            self.user.click(QPoint(round(x), round(y)), self.dice.choice([NONE, NONE, CTRL]))
            canvas.repaint()
            self.window.commands[
                self.dice.choice(["delete", "reweight", "reweight", "select-ends"])
            ].trigger()
            self.type_into(canvas.edges.editor)

    def paste(self):
        QApplication.clipboard().setText(self.dice.choice(["1 2\n2 new", "a\tb\t2,5\nb\t1\t3", "no edges,"]))
        self.window.commands["paste-edges"].trigger()
        for dialog in self.window.findChildren(AddEdgesDialog):
            QTest.qWait(40)
            dialog.add.click()
            break

    def edit_cell(self):
        page = self.window.side.show_table(self.dice.choice(["Nodes", "Edges"]))
        rows = page.grid.rows
        if len(rows.items):
            cell = rows.index(self.dice.randrange(len(rows.items)), self.dice.randrange(len(rows.columns)))
            page.grid.scrollTo(cell)
            for click in (QTest.mouseClick, QTest.mouseDClick):
                click(page.grid.viewport(), LEFT, pos=page.grid.visualRect(cell).center())
            self.type_into(page.editing.editor)

    def type_into(self, editor):
        if editor.isVisible():
            QTest.keyClicks(editor, self.dice.choice(["2\r", "0,5\r", "x\r", "3"]))

    def press(self):
        if not self.is_holding:
            self.is_holding = True
            self.user.press(self.place(), self.dice.choice([NONE, NONE, NONE, CTRL]))
            self.move()

    def move(self):
        self.user.move(self.place(), self.dice.choice([NONE, NONE, NONE, SHIFT]))

    def release(self):
        if self.is_holding:
            self.is_holding = False
            self.user.release()

    def click(self):
        self.release()
        click = self.dice.choice([QTest.mouseClick, QTest.mouseClick, QTest.mouseDClick])
        click(self.user.canvas, LEFT, self.dice.choice([NONE, CTRL]), self.place())

    def undo(self):
        self.window.commands[self.dice.choice(["undo", "undo", "redo"])].trigger()

    def scrub(self):
        self.release()
        self.window.timeline.set_open(True)
        view = self.window.timeline.curve.viewport()
        QTest.mouseClick(view, LEFT, pos=QPoint(self.dice.randrange(view.width()), 20))

    def run(self):
        self.window.commands[
            self.dice.choice(["watch-louvain", "watch-leiden", "resume", "run-next", "run-best"])
        ].trigger()

    def cancel(self):
        self.window.status.cancel.click()

    def filter(self):
        flip = self.dice.random
        weight = self.window.document.state.whole.rows.weight_name
        edges = EdgeFilter(weight, most=3.0) if weight and flip() < 0.4 else None
        self.window.workspace.set_filters(
            Filters(
                edges=edges,
                no_loops=flip() < 0.3,
                least_degree=3 * (flip() < 0.3),
                largest_component=flip() < 0.4,
            )
        )

    def resolution(self):
        self.window.toolbar.resolution.setValue(self.dice.choice([0, 1e-5, 0.5, 1, 1, 3]))
        self.window.toolbar.resolution.stepBy(self.dice.choice([-1, 0, 0, 1]))

    def objective(self):
        name = self.dice.choice(list(OBJECTIVES))
        self.window.commands[f"objective-{name}"].trigger()
        return name

    def two_modes(self):
        self.window.toolbar.two_modes.click()

    def slice(self):
        columns = list(self.window.document.graph.rows.attributes)
        if columns and self.window.commands["slice"].isEnabled():
            column = "time" if "time" in columns else self.dice.choice(columns)
            slicings = [Slicing(column), Slicing(column, "2"), Slicing(column, layers=True), None]
            self.window.workspace.set_slicing(slicing := self.dice.choice(slicings))
            return slicing
        return None

    def change_slice(self):
        name = self.dice.choice(["next-slice", "next-slice", "previous-slice", "play-slices", "move-onwards"])
        self.window.commands[name].trigger()
        if self.window.document.graph.slices and self.dice.random() < 0.15:
            self.window.toolbar.coupling.setValue(self.dice.choice([0, 0.3, 1, 5]))
        return name

    def tab(self):
        self.window.side.tabs.setCurrentIndex(self.dice.randrange(self.window.side.tabs.count()))
        self.window.wide.toggle_page(self.dice.choice(["Explain", "Is it real?", "Communities", "Nodes"]))

    def open(self):
        self.window.opener.open(self.dice.choice(sorted(self.folder.glob("graph-*"))))

    def open_sliced(self):
        self.window.document.undo_stack.setClean()
        self.window.opener.start(prepare(_sliced(self.folder / "graph-7.graphml")))

    def save(self):
        self.window.saver.save_to(self.folder / f"graph-saved-{self.dice.randrange(2)}.coterie")

    def export(self):
        name = self.dice.choice(["out.png", "out.svg", "out.pdf", "out.csv", "out.gexf"])
        exporter = self.window.exporter
        (exporter.export_data if name.endswith(("csv", "gexf")) else exporter.export_figure)(
            self.folder / name
        )

    def resize(self):
        self.window.resize(self.dice.randrange(1100, 1500), self.dice.randrange(680, 900))

    def escape(self):
        QTest.keyClick(self.user.canvas, Qt.Key.Key_Escape)

    def answer_dialogs(self):
        for dialog in self.window.findChildren(QDialog):
            if isinstance(dialog, QMessageBox) and dialog.isVisible():
                dialog.button(
                    self.dice.choice([dialog.StandardButton.Discard] * 3 + [dialog.StandardButton.Cancel])
                ).click()
            elif dialog.isVisible() and (dialog.isModal() or self.dice.random() < 0.1):
                dialog.reject()
        if popup := QApplication.activePopupWidget():
            popup.close()
