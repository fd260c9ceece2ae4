"""Random use of whatever controls, pages, menus and dialogs are on show, so new ones need no code here."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QHelpEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QColorDialog,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QListView,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QSplitterHandle,
    QTabBar,
    QWidget,
)

from tests.ui.user import CTRL, LEFT, NONE, SHIFT

_TYPED = QLineEdit, QAbstractSpinBox, QPlainTextEdit
_CONTROLS = QAbstractButton, QComboBox, QAbstractSlider, QTabBar, QSplitterHandle, QAbstractScrollArea
_NUMBERS = "0", "1", "2", "3", "0,5", "0.2", "12", "-1"
_TEXTS = *_NUMBERS, "", "x", "<b>&a", "1 2", "age > 30", "1d"
_KEYS = [Qt.Key[f"Key_{name}"] for name in ("Up", "Down", "Left", "Right", "Home", "End", "Return", "Space")]
_EVENTS = "paintEvent", "mousePressEvent", "mouseMoveEvent"
# Opening something else ends whatever was building up, so it is made rarer.
_OPENING = "sample", "lesson-1", "lesson-2", "lesson-3", "lesson-4", "lesson-5", "lesson-6", "new", "gener"


def _is_ours(kind):
    return kind.__module__.startswith("guiapp")


def _is_usable(widget):
    is_painted = any(name in vars(kind) for kind in type(widget).mro() if _is_ours(kind) for name in _EVENTS)
    return (is_painted or isinstance(widget, _CONTROLS + _TYPED)) and not widget.size().isEmpty()


def _name(widget):
    """That of the nearest class of Coterie's, and its own."""
    owner = widget
    while owner.parentWidget() is not None and not _is_ours(type(owner)):
        owner = owner.parentWidget()
    return ".".join(dict.fromkeys(type(each).__name__ for each in (owner, widget)))


class Controls:
    def __init__(self, window, dice, folder):
        self.window, self.dice, self.folder = window, dice, folder

    @property
    def dialogs(self):
        return [each for each in self.window.findChildren(QDialog) if each.isVisible()]

    def use_one_in(self, place):
        """Each kind is as likely as another, however many there are of it."""
        kinds = {}
        for each in place.findChildren(QWidget):
            if each.isVisible() and each.isEnabled() and each.window() is place.window() and _is_usable(each):
                is_closing = isinstance(each.parentWidget(), QDialogButtonBox)
                if not (is_closing or each is self.window.canvas):
                    kinds.setdefault(_name(each), []).append(each)
        if not kinds:
            return None
        name = self.dice.choice(sorted(kinds))
        return f"{name} {self.use(self.dice.choice(kinds[name]))}"

    def use(self, widget):
        widget.setFocus(Qt.FocusReason.MouseFocusReason)
        if isinstance(widget, QAbstractButton):
            text = widget.text() or widget.accessibleName()
            # A click on a button with a menu would not return until that closed.
            if menu := getattr(widget, "menu", lambda: None)():
                return self.choose_from(menu)
            widget.click()
            return text
        if isinstance(widget, QComboBox):
            rows = (widget.model().index(row, 0) for row in range(widget.count()))
            if offered := [each.row() for each in rows if each.flags() & Qt.ItemFlag.ItemIsEnabled]:
                widget.setCurrentIndex(index := self.dice.choice(offered))
                widget.activated.emit(index)
            return widget.currentText()
        if isinstance(widget, _TYPED):
            text = self.dice.choice(_NUMBERS if isinstance(widget, QAbstractSpinBox) else _TEXTS)
            widget.selectAll()
            QTest.keyClick(widget, Qt.Key.Key_Backspace)
            QTest.keyClicks(widget, text + self.dice.choice(["", "\t", "\t", "\r"]))
            return repr(text)
        return self.point_at(widget)

    def point_at(self, widget):
        area = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        start, end = (
            QPoint(*(1 + self.dice.randrange(side or 1) for side in area.size().toTuple())) for _ in "ab"
        )
        how = self.dice.choice(["click"] * 3 + ["double", "drag", "hover", "wheel", "menu", "key"])
        if how in ("click", "double"):
            QTest.mouseClick(area, LEFT, self.dice.choice([NONE, NONE, NONE, CTRL, SHIFT]), start)
            if how == "double":
                QTest.mouseDClick(area, LEFT, NONE, start)
        elif how == "drag":
            QTest.mousePress(area, LEFT, NONE, start)
            QTest.mouseMove(area, end)
            QTest.mouseRelease(area, LEFT, NONE, end)
        elif how == "hover":
            QTest.mouseMove(area, start)
            QApplication.sendEvent(area, QHelpEvent(QEvent.Type.ToolTip, start, area.mapToGlobal(start)))
        elif how == "wheel":
            self.turn_wheel(area, start)
        elif how == "menu":
            return f"menu {self.right_click(area, start)}"
        else:
            QTest.keyClick(widget, self.dice.choice(_KEYS))
        return how

    def turn_wheel(self, widget, point):
        places, turn = (QPointF(point), QPointF(widget.mapToGlobal(point))), self.dice.choice([-240, 30, 240])
        rest = Qt.MouseButton.NoButton, NONE, Qt.ScrollPhase.NoScrollPhase, False
        QApplication.sendEvent(widget, QWheelEvent(*places, QPoint(), QPoint(0, turn), *rest))

    def right_click(self, widget, point):
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, widget.mapToGlobal(point))
        QApplication.sendEvent(widget, event)
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            menu.close()
            return self.choose_from(menu)
        return None

    def choose_from(self, menu):
        menu.aboutToShow.emit()
        entries = [each for each in menu.actions() if each.isEnabled() and not each.isSeparator()]
        if not entries:
            return None
        entry = self.dice.choice(entries)
        inner = next(
            (each for each in self.window.commands.menus.values() if each.menuAction() is entry), None
        )
        return self.trigger(entry) if inner is None else self.choose_from(inner)

    def trigger(self, action):
        name = action.objectName() or action.text()
        if name.startswith(_OPENING) and self.dice.random() < (0.9 if "Large" in name else 0.6):
            return None
        action.trigger()
        return name

    def answer(self, dialog):
        """One step in a dialog: a change, or an answer that may close it."""
        title, chance = type(dialog).__name__, self.dice.random()
        if isinstance(dialog, QFileDialog):
            return f"{title} {self.choose_file(dialog) if chance < 0.9 else dialog.reject()}"
        if isinstance(dialog, QMessageBox):
            discarding = [each for each in [dialog.button(dialog.StandardButton.Discard)] if each]
            buttons = dialog.buttons() + 4 * discarding
        elif isinstance(dialog, QColorDialog):
            dialog.setCurrentColor(QColor(self.dice.randrange(1 << 24)))
            buttons = dialog.findChild(QDialogButtonBox).buttons()
        elif chance < 0.6 and (used := self.use_one_in(dialog)):
            return f"{title} {used}"
        else:
            buttons = [
                each for each in dialog.findChildren(QPushButton) if each.isVisible() and each.isEnabled()
            ]
            buttons += 4 * [each for each in buttons if each.isDefault()]
        if not buttons or chance > 0.95:
            dialog.reject()
            return f"{title} Esc"
        button = self.dice.choice(buttons)
        text = button.text()
        button.click()
        return f"{title} {text}"

    def choose_file(self, dialog):
        """Only ever in the test's folder."""
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            kind = self.dice.choice(dialog.nameFilters())
            suffix = kind.rpartition("(*")[2].split()[0].rstrip(")")
            stem = (
                "graph-saved" if suffix in (".coterie", ".toml") or "graph" in dialog.windowTitle() else "out"
            )
            names = [f"{stem}-{self.dice.randrange(3)}{suffix}"]
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        else:
            patterns = {"node table": "nodes*", "partition": "partition*", "lesson": "*.toml"}
            pattern = next((patterns[each] for each in patterns if each in dialog.windowTitle()), "graph-*")
            found = sorted(self.folder.glob(pattern)) or sorted(self.folder.glob("graph-*"))
            takes_several = dialog.fileMode() == QFileDialog.FileMode.ExistingFiles
            names = [
                each.name for each in self.dice.choices(found, k=self.dice.choice([1, 1, 1 + takes_several]))
            ]
        dialog.setDirectory(str(self.folder))
        dialog.findChild(QListView, "listView").clearSelection()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(" ".join(f'"{each}"' for each in names))
        dialog.accept()
        return names
