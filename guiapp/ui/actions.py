"""Commands are declared once, as data. Menus, buttons and shortcuts are all made from them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from guiapp.runtime.text import one_line
from guiapp.ui.look import Look
from guiapp.ui.widgets import menu_text

Keys = QKeySequence.StandardKey
Key = str | Keys
Role = QAction.MenuRole


@dataclass(frozen=True)
class Command:
    name: str
    text: str | Callable[[], str]
    run: Callable[[], object]
    keys: tuple[Key, ...] = ()
    icon: str | Callable[[], str] = ""
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None
    short_text: str = ""
    """For a button."""
    role: Role = Role.NoRole
    """Where macOS puts it. Left to itself, Qt would guess that from the text."""
    visible: Callable[[], bool] | None = None
    """For a command that most graphs, or most moments, have no use for."""
    has_keys: Callable[[], bool] | None = None
    """While this holds, the command borrows its keys from any other that has them."""


@dataclass(frozen=True)
class Menu:
    """An entry may be None, for a separator, or the name of something declared earlier."""

    name: str
    title: str
    entries: Sequence[Command | Menu | str | None] = ()
    fill: Callable[[QMenu], None] | None = None
    """Makes entries anew each time that the menu opens. They come before the declared ones."""
    enabled: Callable[[], bool] | None = None
    visible: Callable[[], bool] | None = None


class Actions(QObject):
    def __init__(self, window: QWidget, look: Look, barred: Callable[[], Collection[str]] = tuple) -> None:
        """`barred` names the commands and whole menus that are off for now, whatever they say themselves."""
        super().__init__(window)
        self._window, self._look, self._barred = window, look, barred
        self._actions: dict[str, QAction] = {}
        self._declared: dict[str, Command | Menu] = {}
        self._icons: dict[str, tuple[str, str]] = {}
        self.menus: dict[str, QMenu] = {}
        self._bar: list[QMenu] = []
        look.changed.connect(self.refresh)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def add_menu(self, declared: Menu) -> QMenu:
        menu = self.menus[declared.name] = QMenu(declared.title, self._window)
        menu.menuAction().setMenuRole(Role.NoRole)
        self._actions[declared.name], self._declared[declared.name] = menu.menuAction(), declared
        for entry in declared.entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, str):
                menu.addAction(self[entry])
            elif isinstance(entry, Menu):
                menu.addMenu(self.add_menu(entry))
            else:
                menu.addAction(self._add_command(entry))
        if declared.fill is not None:
            fixed = menu.actions()
            menu.aboutToShow.connect(lambda fill=declared.fill: _refill(menu, fill, fixed))
        return menu

    def add_context_menu(self, name: str, entries: Callable[[], Sequence[str | None]]) -> QMenu:
        """Of commands declared earlier. It leaves out those that do not apply when it opens."""
        menu = self.menus[name] = QMenu(self._window)

        def fill() -> None:
            # PySide's clear() would invalidate the actions that other menus share.
            for action in menu.actions():
                if not action.isSeparator():
                    menu.removeAction(action)
            menu.clear()
            for entry in entries():
                if entry is None:
                    menu.addSeparator()
                elif self[entry].isEnabled():
                    menu.addAction(self[entry])

        menu.aboutToShow.connect(fill)
        return menu

    def refresh(self) -> None:
        """Bring every action's text, icon and state up to date."""
        barred = self._with_entries(self._barred())
        for name, declared in self._declared.items():
            action = self[name]
            action.setEnabled(name not in barred and (declared.enabled is None or declared.enabled()))
            if declared.visible is not None:
                action.setVisible(declared.visible())
            if isinstance(declared, Menu):
                continue
            if callable(declared.text):
                action.setText(declared.text())
            if declared.checked is not None:
                action.setChecked(declared.checked())
            icon = declared.icon() if callable(declared.icon) else declared.icon
            if icon and self._icons.get(name) != (icon, self._look.theme.name):
                self._icons[name] = icon, self._look.theme.name
                action.setIcon(self._look.icon(icon))
        self._lend_keys()

    def by_menu(self) -> dict[str, list[QAction]]:
        """The commands under each title of the menu bar."""

        def commands(menu: QMenu) -> list[QAction]:
            below = ((each, each.menu()) for each in menu.actions())
            return [
                one for each, sub in below for one in (commands(sub) if isinstance(sub, QMenu) else [each])
            ]

        return {menu.title().replace("&", ""): commands(menu) for menu in self._bar}

    def add_to_bar(self, bar: QMenuBar, declared: Menu) -> None:
        self._bar.append(self.add_menu(declared))
        bar.addMenu(self._bar[-1])

    def trigger_for(self, keys: QKeySequence) -> bool:
        action = next((each for each in self._actions.values() if keys in each.shortcuts()), None)
        if action is not None:
            action.trigger()
        return action is not None

    def _lend_keys(self) -> None:
        commands = [each for each in self._declared.values() if isinstance(each, Command) and each.keys]
        for borrower in commands:
            if borrower.has_keys is not None:
                borrows = borrower.has_keys()
                for each in commands:
                    if each.keys == borrower.keys:
                        self[each.name].setShortcuts(
                            _shortcuts(each) if (each is borrower) == borrows else []
                        )

    def _with_entries(self, names: Collection[str]) -> set[str]:
        menus = (each for name in names if isinstance(each := self._declared.get(name), Menu))
        entries = [each for menu in menus for each in menu.entries if each is not None]
        inner = [each if isinstance(each, str) else each.name for each in entries]
        return {*names, *(self._with_entries(inner) if inner else ())}

    def _add_command(self, command: Command) -> QAction:
        text = command.text() if callable(command.text) else command.text
        action = QAction(text, self._window, checkable=command.checked is not None)
        action.setObjectName(command.name)
        action.setMenuRole(command.role)
        action.setIconText(command.short_text)
        action.setIconVisibleInMenu(False)
        action.setShortcuts(_shortcuts(command))
        if command.keys:
            action.setToolTip(f"{command.short_text or text.replace('&', '')} ({shortcut_text(action)})")
        action.triggered.connect(lambda _=False: command.run())
        action.triggered.connect(self.refresh)
        self._actions[command.name], self._declared[command.name] = action, command
        return action


def _shortcuts(command: Command) -> list[QKeySequence]:
    bindings = [
        [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key) for key in command.keys
    ]
    # A shortcut listed twice would be ambiguous, and do nothing.
    return list({keys.toString(): keys for each in bindings for keys in each}.values())


def shortcut_text(action: QAction) -> str:
    """As the system writes it: ⌘Z on macOS."""
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


def add_choices(
    menu: QMenu, choices: Iterable[tuple[str, Callable[[], object]]], current: str | None = None
) -> None:
    for title, run in choices:
        action = menu.addAction(menu_text(one_line(title, 90)))
        action.setCheckable(current is not None)
        action.setChecked(title == current)
        action.triggered.connect(lambda _=False, run=run: run())


def _refill(menu: QMenu, fill: Callable[[QMenu], None], fixed: list[QAction]) -> None:
    for action in fixed:
        menu.removeAction(action)
    menu.clear()
    fill(menu)
    for action in menu.actions():
        action.setMenuRole(Role.NoRole)
    if fixed:
        menu.addSeparator()
        menu.addActions(fixed)
    if menu.isEmpty():
        menu.addAction("None").setEnabled(False)
