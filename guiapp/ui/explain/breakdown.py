"""The terms of the score, as bars side by side."""

from itertools import zip_longest

from PySide6.QtWidgets import QVBoxLayout, QWidget

from guiapp.quality.objective import Term
from guiapp.ui.text_size import keep_scaled
from guiapp.ui.widgets import ElidedLabel, ProgressBar, configured, plain_label, row


class Breakdown(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._bars: list[_TermBar] = []
        self._row = row(spacing=20)
        self.setLayout(self._row)

    def show_terms(self, terms: tuple[Term, ...]) -> None:
        while len(self._bars) < len(terms):
            self._bars.append(_TermBar("expected" if self._bars else "inside"))
            self._row.addWidget(self._bars[-1], 1)
        for bar, term in zip_longest(self._bars, terms):
            bar.setVisible(term is not None)
            if term is not None:
                bar.show_term(term)


class _TermBar(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._title, self._figure = ElidedLabel("small"), plain_label(role="figure")
        self._bar = configured(ProgressBar(), objectName=name, textVisible=False)
        # So that the bars are of one length, which a changing figure does not alter.
        keep_scaled(self._figure, minimumWidth=62)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 2)
        layout.setSpacing(0)
        layout.addWidget(self._title)
        layout.addLayout(row(self._bar, self._figure, spacing=8))

    def show_term(self, term: Term) -> None:
        self._title.setText(term.title)
        self._bar.setAccessibleName(term.title)
        self._figure.setText(term.text)
        self._bar.show_share(term.fraction)
