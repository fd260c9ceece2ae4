"""The choice of a level of nested communities. It is there only while there are several."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from guiapp.graph.hierarchy import ShownLevel
from guiapp.session import by_hand
from guiapp.session.document import Document
from guiapp.ui.widgets import configured


class LevelChooser(QComboBox):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        configured(self, objectName="level", accessibleName="The level on show", visible=False)
        self.setToolTip("The map, the list and the score are all of this level. Level 1 is the coarsest.")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._document, self._shown = document, ShownLevel(0, 1)
        self.activated.connect(lambda index: by_hand.show_level(document, index))
        document.partition_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        if (level := self._document.level) != self._shown:
            self._shown = level
            self.clear()
            self.addItems([f"Level {at + 1}" for at in range(level.count)])
            self.setCurrentIndex(level.index)
            self.setVisible(level.count > 1)
