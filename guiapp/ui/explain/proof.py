"""Why the two forms of Q are equal, one step at a time."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from guiapp.graph.partition import Partition
from guiapp.quality.modularity import Modularity
from guiapp.quality.objective import Objective
from guiapp.session.workspace import Workspace
from guiapp.ui.explain.derivation import derivation
from guiapp.ui.explain.page import ExplainPage
from guiapp.ui.explain.typeset import Formula
from guiapp.ui.look import Look
from guiapp.ui.widgets import configured, paragraph, plain_label, row


class ProofPage(ExplainPage[Modularity]):
    title = "Why equal"

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__(workspace, look)
        self._step = 0
        self.back, self.next = (
            configured(QPushButton(text), focusPolicy=Qt.FocusPolicy.TabFocus)
            for text in ("Back", "Next step")
        )
        self._count = plain_label(role="muted", name="proof-count")
        self._title, self._reason = paragraph("proof-title", "heading"), paragraph("proof-reason", "")
        self._so_far, self._whose = paragraph(), paragraph("proof-whose")
        self._before, self._symbols, self._numbers = (
            Formula(look, f"proof-{name}") for name in ("before", "symbols", "numbers")
        )
        self._column.addLayout(row(self._count, None, self.back, self.next))
        for widget in (self._so_far, self._before, self._title, self._reason, self._symbols):
            self._column.addWidget(widget)
        self._column.addWidget(self._whose)
        self._column.addWidget(self._numbers)
        self._column.addStretch()
        self.back.clicked.connect(lambda: self._turn(-1))
        self.next.clicked.connect(lambda: self._turn(1))
        self._document.selection_changed.connect(self._follow)

    @staticmethod
    def explains(objective: Objective) -> bool:
        return isinstance(objective, Modularity)

    def _turn(self, direction: int) -> None:
        self._step += direction
        self._follow()

    def _show(self, partition: Partition, objective: Modularity) -> None:
        selection = self._document.selection
        example = partition.membership[selection[0]] if len(selection) else partition.sizes.argmax()
        steps = derivation(partition, objective, int(example))
        step = steps[self._step]
        self._count.setText(f"Step {self._step + 1} of {len(steps)}")
        self.back.setEnabled(self._step > 0)
        self.next.setEnabled(self._step < len(steps) - 1)
        earlier = [each for each in steps[: self._step] if each.community is None]
        self._so_far.setText("So far" if earlier else "By pair and by community, Q is one sum in two orders.")
        self._before.show_lines(*(earlier[-1].symbols if earlier else ()))
        self._title.setText(step.title)
        self._reason.setText(step.reason)
        self._symbols.show_lines(*step.symbols)
        self._whose.setText(
            "In this graph"
            if step.community is None
            else f"In {self._document.styles.name(step.community)}. Select a node to see its community’s."
        )
        self._numbers.show_lines(*step.numbers)
