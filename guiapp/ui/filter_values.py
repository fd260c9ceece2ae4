"""The list in which a filter's values are ticked."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from guiapp.runtime.text import one_line

_MOST_VALUES, _LINES = 300, 7
_VALUE = Qt.ItemDataRole.UserRole
type Counted = list[tuple[str, int | None]]


class ValueList(QListWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.setObjectName("filter-values")
        self.setAccessibleName(title)
        self.setMaximumHeight(_LINES * self.fontMetrics().lineSpacing())

    @property
    def ticked(self) -> tuple[str, ...]:
        items = (self.item(at) for at in range(self.count()))
        return tuple(
            sorted(each.data(_VALUE) for each in items if each.checkState() == Qt.CheckState.Checked)
        )

    def offer(self, kept: tuple[str, ...], counted: Sequence[tuple[str, int | None]] = ()) -> None:
        """Those that are `kept` are listed, and ticked, even if they were not counted."""
        self.clear()
        counts = dict(counted)
        for value, count in (dict.fromkeys(each for each in kept if each not in counts) | counts).items():
            item = QListWidgetItem(
                (one_line(value, 40) or "(missing)") + ("" if count is None else f"  ({count:,})")
            )
            item.setData(_VALUE, value)
            item.setCheckState(Qt.CheckState.Checked if value in kept else Qt.CheckState.Unchecked)
            self.addItem(item)
        self.setVisible(self.count() > 0)


def commonest(texts: pa.Array) -> Counted:
    counts = pc.value_counts(texts)
    order = pc.array_sort_indices(counts.field("counts"), "descending")[:_MOST_VALUES]
    return [(each["values"], each["counts"]) for each in counts.take(order).to_pylist()]
