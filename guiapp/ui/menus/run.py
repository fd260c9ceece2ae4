"""Communities > Find Communities, and Communities > Watch."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from guiapp.detection.registry import METHODS, Method
from guiapp.quality.registry import OBJECTIVES
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Command, Menu
from guiapp.ui.budget_dialog import BudgetDialog
from guiapp.ui.selection_commands import SelectionCommands
lazy from guiapp.ui.constraint_dialog import ConstraintDialog


def find_menu(window: QWidget, workspace: Workspace, selection: SelectionCommands) -> Menu:
    document, runs = workspace.document, workspace.runs

    def command(name: str, text: str, run: Callable[[], object], *keys: str) -> Command:
        return Command(name, text, run, keys, enabled=lambda: document.score is not None)

    def purpose(method: Method) -> str:
        if not runs.can_use(method):
            return ": Only for " + " and ".join(
                each.label for each in OBJECTIVES.values() if method.works_under(each)
            )
        objective = document.state.objective
        better = objective.kind.better.title()
        return method.purpose and ": " + method.purpose.format(symbol=objective.symbol, better=better)

    def for_method(method: Method) -> Command:
        label = with_mnemonic(method.label, taken)
        return Command(
            f"run-{method.name}",
            lambda: label + purpose(method),
            partial(runs.run, method),
            (method.shortcut,) if method.shortcut else (),
            enabled=lambda: document.score is not None and runs.can_use(method),
        )

    taken = set("nsftz")  # the mnemonics of the entries below
    entries: list[Command | Menu | None] = [
        *map(for_method, METHODS.values()),
        Command(
            "run-sizes",
            "By Number or Si&ze…",
            lambda: ConstraintDialog(window, workspace).open(),
            enabled=lambda: document.score is not None,
            visible=lambda: document.graph.slices is None,
        ),
        None,
        command(
            "run-next",
            "Again with the &Next Seed",
            lambda: runs.repeat(document.state.seed + 1),
            "Ctrl+Shift+R",
        ),
        command("run-seed", "Again with a &Seed…", selection.choose_seed),
        Command("run-budget", "E&ffort and Time Limit…", lambda: BudgetDialog(window, workspace).open()),
        None,
        Command("stop-run", "S&top", runs.stop, ("Ctrl+.",), enabled=lambda: runs.attempt is not None),
    ]
    return Menu("runs", "&Find Communities", entries)


def watch_menu(workspace: Workspace) -> Menu:
    document, runs = workspace.document, workspace.runs
    taken = set("wathcr")

    def for_method(method: Method) -> Command:
        return Command(
            f"watch-{method.name}",
            with_mnemonic(f"Watch {method.label}", taken),
            partial(runs.run, method, watch=True),
            (method.watch_shortcut,) if method.watch_shortcut else (),
            enabled=lambda: document.score is not None and runs.can_use(method),
        )

    resume = Command(
        "resume",
        "&Resume from Here",
        runs.resume,
        ("R",),
        enabled=lambda: document.score is not None,
        short_text="Resume from here",
    )
    watching = [for_method(each) for each in METHODS.values() if each.records_moves]
    return Menu("watch", "&Watch", [*watching, None, resume])


def with_mnemonic(text: str, taken: set[str]) -> str:
    """On the first letter that the menu has not used yet."""
    for at, letter in enumerate(text.lower()):
        if letter.isalpha() and letter not in taken:
            taken.add(letter)
            return f"{text[:at]}&{text[at:]}"
    return text
