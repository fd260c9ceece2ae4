"""Random actions on the real window, none of which waits for the workers."""

from collections import Counter

import numpy as np
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from guiapp.graph.filters import EdgeFilter, Filters
from guiapp.graph.provenance import Slicing
from guiapp.model.operations.open import open_file, with_partition
from guiapp.model.operations.slicing import with_slicing
from guiapp.quality.registry import OBJECTIVES
from guiapp.ui.add_edges_dialog import AddEdgesDialog
from guiapp.ui.canvas.frames import is_small
from tests.session.graph_edits import random_edit
from tests.ui.monkey_controls import Controls
from tests.ui.user import CTRL, LEFT, NONE, SHIFT

_PAGES = "Explain", "Is it real?", "Matrix", "Communities", "Nodes", "Edges"
_KEYS = "Escape", "Escape", "Left", "Right", "Up", "PageDown", "PageDown", "PageUp", "B", "Space"


def opening(path):
    snapshot = yield from open_file(path)
    if "timed" in path.name:
        snapshot = yield from with_slicing(snapshot, Slicing("time"))
    return (yield from with_partition(snapshot))


class Monkey:
    def __init__(self, user, dice, folder, reached):
        """`reached` counts the actions, commands, dialogs, controls, gestures and kinds of graph."""
        self.user, self.window, self.dice, self.folder = user, user.window, dice, folder
        self.controls, self.reached = Controls(user.window, dice, folder), reached
        self.is_holding, self._chances = False, Counter()
        self.commands = [each for each in self.window.findChildren(QAction) if each.objectName()]
        for each in self.commands:
            reached["command"][name := each.objectName()] += 0
            each.triggered.connect(lambda _=False, name=name: reached["command"].update([name]))

    def act(self):
        """Returns the action's name. A modal dialog takes them all, as it would a user's."""
        weights = {
            self.command: 34,
            self.control: 12,
            self.page: 14 * self.window.wide.isVisible(),
            self.dialog: 25 * bool(self.controls.dialogs),
            self.lesson: 25 * (self.window.lessons.session is not None),
            self.drag_label: 3,
            self.levels: 3,
            self.lasso: 2,
            self.wheel: 1,
            self.right_click: 3,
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
            self.change_slice: 14 * (self.window.document.graph.slices is not None),
            self.tab: 3,
            self.open: 1,
            self.save: 1,
            self.export: 1,
            self.resize: 1,
            self.key: 10 if self.window.presentation.is_on else 2,
            self.quit: 0.3,
        }
        (action,) = self.dice.choices(list(weights), list(weights.values()))
        if QApplication.activeModalWidget():
            action = self.dialog
        detail = action()
        self._count(action.__name__, detail)
        QTest.qWait(self.dice.choice([0, 0, 1, 5, 25]))
        if popup := QApplication.activePopupWidget():
            popup.close()
        return f"{action.__name__} {detail or ''}"

    def _count(self, action, detail):
        self.reached["action"][action] += 1
        if detail and action in ("control", "page", "dialog", "lesson"):
            self.reached["dialog" if action == "dialog" else "control"][detail.split()[0]] += 1
        document = self.window.document
        graph = document.graph
        kinds = {
            "weighted": document.has_weights,
            "directed": graph.has_direction,
            "edgeless": graph.edge_count == 0,
            "two-mode": graph.sides is not None,
            "signed": graph.is_signed,
            "sliced": graph.slices is not None,
            "large": not is_small(document.on_show.graph),
            "filtered": bool(document.state.filters),
            "with levels": document.level.count > 1,
            "in a lesson": document.rules is not None,
            "presented": self.window.presentation.is_on,
            document.state.scoring.objective: True,
        }
        self.reached["graph"].update(kind for kind, applies in kinds.items() if applies)

    def place(self):
        canvas, positions = self.user.canvas, self.window.workspace.views.positions
        if len(positions) and self.dice.random() < 0.75:
            pixel = canvas.camera.viewport.to_pixels(positions[self.dice.randrange(len(positions))])
            x, y = pixel * canvas.camera.magnification
            if 0 < x < canvas.width() and 0 < y < canvas.height():
                return QPoint(round(x) or 1, round(y) or 1)
        return QPoint(self.dice.randrange(1, canvas.width() + 250), self.dice.randrange(1, canvas.height()))

    def command(self):
        """One that is seldom on offer is the likelier when it is."""
        offered = [each for each in self.commands if each.isEnabled() and each.objectName() != "quit"]
        self._chances.update(offered)
        (action,) = self.dice.choices(offered, [1 / self._chances[each] for each in offered])
        self._chances[action] += 10
        return self.controls.trigger(action)

    def edit_menu(self):
        """The entries that are made when a menu opens."""
        names = ["move-to", "merge-into", "partitions", "keep-level", "from-attribute", "weight-column"]
        menus = [self.window.commands.menus[name] for name in [*names, "project-onto", "recent"]]
        menu = self.dice.choice([each for each in menus if each.menuAction().isEnabled()])
        self.reached["menu"][menu.title().replace("&", "")] += 1
        return f"{menu.title()} {self.controls.choose_from(menu)}"

    def control(self, place=None):
        self.release()
        return self.controls.use_one_in(place or self.dice.choice([self.window, self.window.side]))

    def page(self):
        return self.control(self.window.wide)

    def levels(self):
        self.release()
        if self.window.document.level.count == 1 or self.dice.random() < 0.3:
            self.user.click(self.place())
            self._trigger("select-communities", "subdivide")
        self._trigger(*self.dice.choices(["level-coarser", "level-finer", "merge-parts"], k=2))

    def _trigger(self, *names):
        for name in names:
            QTest.qWait(10)
            if not QApplication.activeModalWidget():
                self.window.commands[name].trigger()

    def lesson(self):
        if self.dice.random() < 0.05:
            self.release()
            return self._trigger("lesson-result")
        return self.control(self.window.lessons.bar) if self.dice.random() < 0.3 else self.click()

    def dialog(self):
        self.release()
        if not all(each.isEnabled() for each in self.controls.dialogs):
            return QTest.qWait(200)  # for its file to be written
        return self.controls.answer(
            QApplication.activeModalWidget() or self.dice.choice(self.controls.dialogs)
        )

    def close_dialogs(self):
        def are_closed():
            for dialog in reversed(self.controls.dialogs):
                dialog.reject()
            return not self.controls.dialogs

        self.release()
        self.user.qtbot.waitUntil(are_closed, timeout=60_000)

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
        self.drag(self.place(), self.place())
        if self.dice.random() < 0.7:
            self.window.commands["draw"].trigger()

    def touch_edge(self):
        self.release()
        canvas, scene = self.user.canvas, self.user.canvas.picture.scene
        if scene.graph.edge_count:
            ends = scene.positions[scene.graph.edges[self.dice.randrange(scene.graph.edge_count)]]
            pixel = canvas.camera.viewport.to_pixels(ends.mean(axis=0))
            x, y = np.clip(pixel * canvas.camera.magnification, 1, 2000)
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
        self._count_gesture()

    def drag(self, start, *stops, modifiers=NONE):
        self.release()
        self.user.press(start, modifiers)
        for stop in stops:
            self.user.move(stop, modifiers)
        self._count_gesture()
        self.user.release(modifiers)

    def _count_gesture(self):
        if self.user.canvas.gesture is not None:
            self.reached["gesture"][type(self.user.canvas.gesture).__name__] += 1

    def drag_label(self):
        frame = self.user.canvas.picture.lettered_frame
        if frame and frame.lettering.labels:
            label, document = self.dice.choice(frame.lettering.labels), self.window.document
            self.drag((label.box.center() * self.user.canvas.camera.magnification).toPoint(), self.place())
            if label.community is not None and document.graph.slices is None and document.rules is None:
                document.select(np.flatnonzero(document.partition.membership == label.community))
                self._trigger("put-back-name")

    def lasso(self):
        corner, across, down = QPoint(5, 5), QPoint(self.place().x(), 5), QPoint(5, self.place().y())
        self.drag(corner, across, across + down, down, modifiers=CTRL)

    def wheel(self):
        self.controls.turn_wheel(self.user.canvas, self.place())

    def right_click(self):
        return self.controls.right_click(self.user.canvas, self.place())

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
        self.window.wide.toggle_page(self.dice.choice(_PAGES))

    def open(self):
        """By dropping it on the window."""
        path, dropped = self.dice.choice(sorted(self.folder.glob("graph-*"))), QMimeData()
        dropped.setUrls([QUrl.fromLocalFile(path)])
        self.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, dropped, LEFT, NONE))
        return path.name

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

    def key(self):
        name = self.dice.choice(_KEYS)
        QTest.keyClick(self.user.canvas, Qt.Key[f"Key_{name}"])
        return name

    def quit(self):
        """With second thoughts."""
        if not (self.window.document.undo_stack.isClean() or self.window.saver.is_writing):
            self.window.commands["quit"].trigger()
            QApplication.activeModalWidget().button(QMessageBox.StandardButton.Cancel).click()
