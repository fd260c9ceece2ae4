"""Asking for so many communities, or for communities of some size."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QGridLayout, QSpinBox, QWidget

from guiapp.detection.registry import METHODS
from guiapp.detection.sizes.constraint import UNCONSTRAINED, SizeConstraint
from guiapp.runtime.errors import CoterieError
from guiapp.session.workspace import Workspace
from guiapp.ui.appearance.controls import ValueComboBox
from guiapp.ui.widgets import configured, paragraph, plain_label

_WIDTH_IN_LINES = 24
# The words before the number and after it, and what the choice does.
_WORDS = frozendict(
    communities=("&Exactly", "communities", "Components are joined if the graph has more than that."),
    min_size=("None &under", "nodes", "Smaller communities join their neighbours."),
    max_size=("None &over", "nodes", "Larger ones are subdivided, and stay as the parents of their parts."),
)


class ConstraintDialog(QDialog):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self.setWindowTitle("Find communities by number or size")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._runs, count = workspace.runs, workspace.document.graph.node_count
        last = self._runs.constraint.given or {"communities": 2}
        largest = int(workspace.document.partition.sizes.max(initial=0))
        usual = {"communities": 2, "min_size": min(max(count // 10, 2), 20), "max_size": max(largest // 2, 2)}
        self.switches: dict[str, QCheckBox] = {}
        self.numbers: dict[str, QSpinBox] = {}
        grid = QGridLayout(self)
        grid.setColumnStretch(2, 1)
        for line, (name, (before, after, _)) in enumerate(_WORDS.items()):
            switch = self.switches[name] = configured(QCheckBox(before), checked=name in last)
            number = self.numbers[name] = configured(QSpinBox(), minimum=1, maximum=count)
            number.setAccessibleName(f"{before.replace('&', '')} so many {after}")
            number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            number.setValue(last.get(name, usual[name]))
            switch.toggled.connect(lambda is_on, name=name: self._choose(name, is_on))
            number.textChanged.connect(lambda _, switch=switch: switch.setChecked(True))
            number.valueChanged.connect(self._explain)
            for place, widget in enumerate((switch, number, plain_label(after))):
                grid.addWidget(widget, line, place)
        self.method = ValueComboBox(
            (each.label, each.name) for each in METHODS.values() if self._runs.can_use(each)
        )
        self.method.setAccessibleName("Method to start with")
        self.method.choose(self._runs.method.name)
        self.meaning = paragraph()
        self.meaning.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.meaning.setMinimumHeight(3 * self.fontMetrics().height())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        self.start = buttons.addButton("Find", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        grid.addWidget(plain_label("Start with"), 3, 0)
        grid.addWidget(self.method, 3, 1, 1, 2)
        grid.addWidget(self.meaning, 4, 0, 1, 3)
        grid.addWidget(buttons, 5, 0, 1, 3)
        self.setMinimumWidth(_WIDTH_IN_LINES * self.fontMetrics().height())
        self.accepted.connect(
            lambda: self._runs.run(METHODS[str(self.method.value)], constraint=self._constraint)
        )
        self._explain()
        first = self.numbers[next(iter(last))]
        first.setFocus()
        first.selectAll()

    @property
    def _constraint(self) -> SizeConstraint:
        chosen = (name for name, switch in self.switches.items() if switch.isChecked())
        return SizeConstraint(**{name: self.numbers[name].value() for name in chosen})

    def _choose(self, name: str, is_on: bool) -> None:
        """The two sizes go together, but neither goes with a number of communities."""
        for other, switch in self.switches.items():
            if is_on and (other == "communities") != (name == "communities"):
                switch.setChecked(False)
        self._explain()

    def _explain(self) -> None:
        try:
            constraint = self._constraint
            text = " ".join(_WORDS[name][2] for name in constraint.given)
        except CoterieError as error:
            constraint, text = UNCONSTRAINED, str(error)
        self.meaning.setText(text)
        self.start.setEnabled(bool(constraint))
