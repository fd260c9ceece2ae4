"""The menu of objectives, which says what each is good and bad at."""

from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu, QWidget, QWidgetAction

from guiapp.quality.registry import OBJECTIVES, ObjectiveKind
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Actions, Command, Menu
from guiapp.ui.menus.run import with_mnemonic
from guiapp.ui.text_size import keep_scaled
from guiapp.ui.widgets import plain_label

_NO_CURE = (
    "Modularity has two failures: it finds communities in noise, and it merges small ones. "
    "No objective cures both."
)
_NOTE_WIDTH = 440


def objective_menu(workspace: Workspace) -> Menu:
    taken: set[str] = set()

    def command(kind: ObjectiveKind) -> Command:
        return Command(
            _command_name(kind),
            with_mnemonic(kind.label, taken),
            partial(workspace.choose_objective, kind.name),
            checked=lambda: workspace.scoring.objective == kind.name,
        )

    return Menu("objectives", "&Objective", [*map(command, OBJECTIVES.values()), None])


def describe_objectives(actions: Actions) -> None:
    """Put a few words under each entry of the menu."""
    menu = actions.menus["objectives"]
    for kind in OBJECTIVES.values():
        entries = menu.actions()
        entry = actions[_command_name(kind)]
        note = _note(menu, f"Good: {kind.good_at}\nBad: {kind.bad_at}")
        _ClickToChoose(note.defaultWidget(), entry)
        menu.insertAction(entries[entries.index(entry) + 1], note)
    menu.addAction(_note(menu, _NO_CURE))


class _ClickToChoose(QObject):
    """A note is disabled so that the arrow keys skip it, yet a click on it should choose its entry."""

    def __init__(self, note: QWidget, entry: QAction) -> None:
        super().__init__(note)
        self._entry = entry
        note.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.MouseButtonRelease:
            return False
        while (popup := QApplication.activePopupWidget()) is not None:
            popup.close()
        self._entry.trigger()
        return True


def _command_name(kind: ObjectiveKind) -> str:
    return f"objective-{kind.name}"


def _note(menu: QMenu, text: str) -> QWidgetAction:
    label = plain_label(text, "small")
    label.setWordWrap(True)
    label.setContentsMargins(24, 0, 10, 7)
    keep_scaled(label, minimumWidth=_NOTE_WIDTH, maximumWidth=_NOTE_WIDTH)
    action = QWidgetAction(menu)
    action.setDefaultWidget(label)
    action.setMenuRole(QWidgetAction.MenuRole.NoRole)
    action.setEnabled(False)
    return action
