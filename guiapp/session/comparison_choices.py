"""The partitions of a document that can be compared, and the job that compares two."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from guiapp.analysis.comparison import Comparison, compare
from guiapp.drawing.palette import Styles
from guiapp.formats.partitions import partition_from_attribute
from guiapp.graph.scoring import AttributeKind
from guiapp.model.history import History, Run
from guiapp.model.operations.use_partition import partition_for
from guiapp.model.state import State
from guiapp.runtime.arrays import Bools, Int32s
from guiapp.runtime.text import unused_title
from guiapp.runtime.work import Job, Progress
from guiapp.session.document_view import DocumentView

ON_SHOW = "The partition on show"


class Named(NamedTuple):
    name: str
    membership: Int32s
    styles: Styles
    covered: Bools | None = None
    """None for every node."""


@dataclass(frozen=True, eq=False)
class PartitionChoice:
    basis: tuple[object, ...]
    """The immutable things that the partition comes from. While they stay, so does it."""
    load: Callable[[], Named]

    def is_same_as(self, other: PartitionChoice) -> bool:
        return list(map(id, self.basis)) == list(map(id, other.basis))


class Compared(NamedTuple):
    first: Named
    second: Named
    comparison: Comparison
    differing: int
    agreement: tuple[float, float, float]
    """AMI, NMI and the adjusted Rand index."""


def sources(document: DocumentView) -> dict[str, PartitionChoice]:
    """By title. The one on show comes first, and after it the likeliest to be compared with it."""
    state, shown, graph = document.state, document.partition.membership, document.graph
    history = state.history
    name = history.name if document.cursor == history.end and not history.edit_count else "On show"
    found = {ON_SHOW: PartitionChoice((shown, history), partial(Named, name, shown, state.styles))}

    def add(title: str, basis: tuple[object, ...], load: Callable[[str], Named]) -> None:
        unique = unused_title(title, found)
        found[unique] = PartitionChoice(basis, partial(load, unique))

    runs = [index for index, segment in enumerate(history.segments) if isinstance(segment, Run)]
    unedited = int(history.bounds[runs[-1] + 1]) if runs else 0
    if unedited < history.end:
        add("Before your edits", (history,), partial(_at, state, history, unedited))
    for other in reversed(state.histories):
        if other is not history:
            add(other.name, (other,), partial(_at, state, other, other.end))
    for name in state.attributes.names(AttributeKind.CATEGORY):
        add(f"Attribute: {name}", (graph.node_attributes[name],), partial(_from_attribute, state, name))
    add(history.name, (history,), partial(_at, state, history, history.end))
    return found


def comparing(first: PartitionChoice, second: PartitionChoice) -> Job[Compared]:
    yield Progress("Comparing the partitions")
    one, other = first.load(), second.load()
    yield Progress("Comparing the partitions")
    shared = np.ones(len(one.membership), bool)
    for each in (one, other):
        shared &= True if each.covered is None else each.covered
    comparison = compare(one.membership, other.membership, shared)
    agreement = comparison.ami, comparison.nmi, comparison.ari
    return Compared(one, other, comparison, len(comparison.differing), agreement)


def _at(state: State, history: History, position: int, title: str) -> Named:
    return Named(title, history.membership_at(position), state.with_history(history).styles_at(position))


def _from_attribute(state: State, name: str, title: str) -> Named:
    found, values = partition_from_attribute(state.graph, name), state.attributes.categories(name)
    names = dict(enumerate(values.values[code] for code in values.counts.nonzero()[0].tolist())) | found.names
    return Named(name, found.membership, Styles(names, palette=state.appearance.palette), found.covered)


def reading(state: State, path: Path) -> Job[PartitionChoice]:
    """A partition file or a project, which may be of another graph with some of the same nodes."""
    found = yield from partition_for(state, path, in_part=True)
    styles = Styles(found.names, found.colours, palette=state.appearance.palette)
    return PartitionChoice((found,), partial(Named, path.name, found.membership, styles, found.covered))
