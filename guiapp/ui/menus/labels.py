"""The commands that choose which labels there are, and how large."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from guiapp.drawing.appearance import MOST_LABELS
from guiapp.drawing.label_choices import USUAL_LABEL, LabelChoice
from guiapp.drawing.long_tail import MOST_COLOURED
from guiapp.model.operations.choose_labels import with_map_names, with_node_labels, with_usual_labels
from guiapp.model.state import State
from guiapp.session.document import Document
from guiapp.ui.actions import Command, Menu
from guiapp.ui.selection_commands import SelectionCommands

_STEP = 1.25


def labels_menu(document: Document, selection: SelectionCommands, switches: list[Command]) -> Menu:
    def has_nodes() -> bool:
        return 0 < len(document.selection) <= MOST_LABELS

    def ids() -> list[str]:
        shown = document.on_show
        return [str(shown.graph.names[node]) for node in shown.selection.tolist()] if has_nodes() else []

    def of_nodes() -> list[LabelChoice]:
        choices = document.state.label_choices
        return [choices.get(each, USUAL_LABEL) for each in ids()] if choices else []

    def of_names() -> list[LabelChoice]:
        choices = document.state.history.styles.name_choices
        return [choices.get(each, USUAL_LABEL) for each in selection.chosen] if choices else []

    node_labels = _choices(
        document, "label", of_nodes, lambda state, **how: with_node_labels(state, ids(), **how)
    )
    map_names = _choices(
        document, "name", of_names, lambda state, **how: with_map_names(state, selection.chosen, **how)
    )
    reset = Command(
        "reset-labels",
        "&Reset All Labels",
        lambda: document.commit("Reset all labels", with_usual_labels(document.state)),
        enabled=lambda: bool(document.state.label_choices or document.state.history.styles.name_choices),
    )
    return Menu(
        "label-choices",
        "Lab&els",
        [
            *switches,
            None,
            Menu("node-label", "&Node Label", node_labels, enabled=has_nodes),
            Menu(
                "map-name",
                "Name on the &Map",
                map_names,
                enabled=lambda: 0 < len(selection.chosen) <= 2 * MOST_COLOURED,
            ),
            reset,
        ],
    )


def _choices(
    document: Document, what: str, present: Callable[[], Iterable[LabelChoice]], changed: Callable[..., State]
) -> list[Command | None]:
    def choose(verb: str, **how: Any) -> None:
        if (state := changed(document.state, **how)) is document.state:
            return
        if how.get("shown"):
            # Whoever asks for a label means to see it.
            names = state.appearance.names or what == "name"
            state = replace(state, appearance=replace(state.appearance, labels=True, names=names))
        document.commit(f"{verb} {what}s", state)

    def all_are(shown: bool) -> bool:
        return {each.shown for each in present()} == {shown}

    def toggle(verb: str, shown: bool) -> None:
        choose("Reset" if all_are(shown) else verb, shown=None if all_are(shown) else shown)

    return [
        Command(
            f"show-{what}", "&Always Show", partial(toggle, "Show", True), checked=partial(all_are, True)
        ),
        Command(
            f"hide-{what}", "&Never Show", partial(toggle, "Hide", False), checked=partial(all_are, False)
        ),
        None,
        Command(f"larger-{what}", "&Larger", partial(choose, "Enlarge", times=_STEP)),
        Command(f"smaller-{what}", "&Smaller", partial(choose, "Shrink", times=1 / _STEP)),
        None,
        Command(
            f"put-back-{what}",
            "&Put Back",
            partial(choose, "Put back", offset=None),
            enabled=lambda: any(each.offset for each in present()),
        ),
        Command(
            f"reset-{what}",
            "&Reset",
            partial(choose, "Reset", **asdict(USUAL_LABEL)),
            enabled=lambda: any(each != USUAL_LABEL for each in present()),
        ),
    ]
