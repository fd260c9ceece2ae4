"""The line by which a page says that it is about the slice on show."""

from guiapp.runtime.text import one_line
from guiapp.session.on_show import OnShow
from guiapp.ui.widgets import ElidedLabel


class SliceNote(ElidedLabel):
    """Hidden for a graph without slices."""

    def __init__(self, shown: OnShow) -> None:
        super().__init__()
        self.setObjectName("slice-note")
        self._shown = shown
        shown.nodes_changed.connect(self.refresh)
        self.hide()

    def refresh(self) -> None:
        """Only once it has a parent, or it would show as a window."""
        if (slices := self._shown.slices) is not None:
            label = one_line(self._shown.label or "", 40)
            self.setText(f"About {label} alone, not all {slices.counted}")
        self.setVisible(slices is not None)
