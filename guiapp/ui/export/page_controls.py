"""The controls for what a web page holds."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from guiapp.pictures.web.disclosure import IDS, offered_attributes, required_attributes, shown_attributes
from guiapp.pictures.web.page import PageOptions, shows_groups
from guiapp.pictures.web.page_replay import MOST_REPLAYED_NODES, can_replay
from guiapp.runtime.text import one_line
from guiapp.session.workspace import Workspace
from guiapp.ui.widgets import configured, paragraph, plain_label


class PageControls(QWidget):
    """The ticks follow the picture, except those that the user has set for this graph."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._names: list[str] = []
        self._chosen: dict[str, bool] = {}
        self.attributes = configured(
            QListWidget(), objectName="ticks", accessibleName="Attributes that the page holds"
        )
        self.replay = configured(QCheckBox("Replay of the run"), checked=True)
        self.replay.setToolTip(f"For a run on a whole graph of up to {MOST_REPLAYED_NODES} nodes")
        warning = paragraph()
        warning.setText("Anyone who has the page can read these. No other attribute goes into it.")
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for widget in (plain_label("Attributes", "heading"), self.attributes, warning):
            column.addWidget(widget)
        self.attributes.itemChanged.connect(self._note)
        workspace.document.opened.connect(self._chosen.clear)

    @property
    def options(self) -> PageOptions:
        items = map(self.attributes.item, range(len(self._names)))
        ticked = (name for name, item in zip(self._names, items, strict=True) if _is_ticked(item))
        return PageOptions(tuple(ticked), self.replay.isChecked())

    def refresh(self) -> None:
        state, view = self._workspace.document.on_show.state, self._workspace.views.active_view
        is_collapsed = shows_groups(state, view)
        shown, required = shown_attributes(state, is_collapsed=is_collapsed), required_attributes(state)
        self._names = offered_attributes(state)
        self.attributes.clear()
        for name in self._names:
            title = "Node ids" if name == IDS else one_line(name, 60)
            item = QListWidgetItem(f"{title}  (in the picture)" if name in shown else title)
            is_ticked = name in required or self._chosen.get(name, name in shown)
            item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
            if name in required:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
            self.attributes.addItem(item)
        self.replay.setEnabled(view is None and can_replay(state))

    def _note(self, item: QListWidgetItem) -> None:
        self._chosen[self._names[self.attributes.row(item)]] = _is_ticked(item)
        self.changed.emit()


def _is_ticked(item: QListWidgetItem) -> bool:
    return item.checkState() == Qt.CheckState.Checked
