"""The menu and the dialog for generating a graph."""

from functools import partial
from typing import Any

from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from guiapp.model.generation import GROUP_ATTRIBUTE, Generator, Parameter, Values
from guiapp.model.generators import GENERATORS
from guiapp.model.samples import Sample
from guiapp.model.state import Snapshot
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job
from guiapp.session.loaded_document import prepare
from guiapp.ui.actions import Command, Menu
from guiapp.ui.files.opener import Opener
from guiapp.ui.text_size import keep_scaled
from guiapp.ui.widgets import configured, plain_label, set_style_property
lazy from guiapp.graph.slicing.suggestion import declared_slicing


def generators_menu(window: QWidget, opener: Opener) -> Menu:
    last_used: dict[str, Values] = {}

    def ask(generator: Generator) -> None:
        def generate() -> None:
            values = last_used[generator.name] = dialog.values
            opener.start(prepare(_begin(generator, values)))

        dialog = GeneratorDialog(window, generator, last_used.get(generator.name, {}))
        dialog.accepted.connect(generate)
        dialog.open()

    commands = [
        Command(f"generate-{name}", f"{each.title}…", partial(ask, each)) for name, each in GENERATORS.items()
    ]
    return Menu("generators", "&Generate", commands)


def _begin(generator: Generator, values: Values) -> Job[Snapshot]:
    graph = yield from generator.generate(values)
    return (yield from Sample(graph.title, lambda: graph, declared_slicing(graph)).begin())


class GeneratorDialog(QDialog):
    """Says what the values would make, or why they cannot, as they are typed."""

    def __init__(self, window: QWidget, generator: Generator, values: Values) -> None:
        super().__init__(window)
        self._generator = generator
        self.setObjectName("generator")
        self.setWindowTitle(generator.title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        keep_scaled(self, minimumWidth=380, maximumWidth=380)
        description, self._outcome = (
            plain_label(generator.description),
            plain_label(role="small", name="outcome"),
        )
        for label in (description, self._outcome):
            label.setWordWrap(True)
        keep_scaled(self._outcome, minimumHeight=50)
        self._outcome.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.fields = {
            each.name: _field(each, values.get(each.name, each.default)) for each in generator.parameters
        }
        form = QFormLayout()
        self.given_by, alternatives = QComboBox(self), QStackedWidget(self)
        self.given_by.setAccessibleName("Given by")
        self.given_by.currentIndexChanged.connect(alternatives.setCurrentIndex)
        for widget in (self.given_by, alternatives):
            widget.setVisible(bool(generator.alternatives))
        for parameter in generator.parameters:
            field = self.fields[parameter.name]
            field.setAccessibleName(parameter.label)
            field.textChanged.connect(self._check)
            if parameter.name not in generator.alternatives:
                form.addRow(parameter.label, field)
                continue
            if alternatives.addWidget(field) == 0:
                form.addRow(self.given_by, alternatives)
                alternatives.setFixedHeight(field.sizeHint().height())
            self.given_by.addItem(parameter.label, parameter.name)
            if parameter.name in values:
                self.given_by.setCurrentIndex(self.given_by.count() - 1)
        self.given_by.currentIndexChanged.connect(self._check)
        buttons = QDialogButtonBox()
        buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self.generate = buttons.addButton("Generate", QDialogButtonBox.ButtonRole.AcceptRole)
        self.generate.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 16, 18, 14)
        layout.setSpacing(10)
        layout.addWidget(description)
        layout.addLayout(form)
        layout.addWidget(self._outcome)
        layout.addWidget(buttons)
        self._check()

    @property
    def values(self) -> Values:
        unused = set(self._generator.alternatives) - {self.given_by.currentData()}
        return {name: _value(field) for name, field in self.fields.items() if name not in unused}

    def _check(self) -> None:
        try:
            plan = self._generator.plan(self.values)
        except CoterieError as error:
            text, is_possible = str(error), False
        else:
            edges = ("about " if plan.is_expected else "") + counted(plan.edges, "edge")
            text, is_possible = f"{counted(plan.nodes, 'node')} and {edges}.", True
            if self._generator.alternatives and plan.nodes > 1:
                degree = 2 * plan.edges / plan.nodes
                text += f" The mean degree is {degree:.3g}, and the density {degree / (plan.nodes - 1):.3g}."
            if plan.group_sizes:
                text += f" The node attribute '{GROUP_ATTRIBUTE}' says where each node belongs."
        self._outcome.setText(text)
        set_style_property(self._outcome, "problem", not is_possible)
        self.generate.setEnabled(is_possible)


class _NumberBox(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return f"{value:.8f}".rstrip("0").rstrip(".")


def _field(parameter: Parameter, value: Any) -> QLineEdit | QDoubleSpinBox:
    if isinstance(parameter.default, tuple):
        return configured(QLineEdit(", ".join(map(str, value))), placeholderText="For example: 5, 5, 40")
    box = _NumberBox()
    box.setLocale(QLocale.c())
    box.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
    box.setDecimals(parameter.decimals if isinstance(parameter.default, float) else 0)
    box.setRange(parameter.least, parameter.most)
    box.setSingleStep(min(parameter.most / 20, 1))
    box.setValue(value)
    box.setToolTip(f"From {parameter.least:,} to {parameter.most:,}")
    return box


def _value(field: QLineEdit | QDoubleSpinBox) -> object:
    if isinstance(field, QDoubleSpinBox):
        return field.value() if field.decimals() else round(field.value())
    words = field.text().replace(",", " ").split()
    return [int(word) if word.isdecimal() and len(word) < 10 else word for word in words]
