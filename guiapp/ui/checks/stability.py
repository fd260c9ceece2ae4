"""The page on how much the communities depend on the seed."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from guiapp.analysis.stability import FIRM, Stability
from guiapp.detection.registry import Method
from guiapp.drawing.score_text import brief_equation, brief_score
from guiapp.model.checks import CheckKind
from guiapp.model.operations.check import (
    Check,
    consensus_partition,
    stability_of,
)
from guiapp.model.state import State
from guiapp.quality.objective import Objective
from guiapp.runtime.text import counted, one_line
from guiapp.session.workspace import Workspace
from guiapp.ui.checks.histograms import FirmnessHistogram
from guiapp.ui.checks.page import RunPage
from guiapp.ui.checks.rows import ShortTable
from guiapp.ui.look import Look
from guiapp.ui.page_parts import button, column
from guiapp.ui.text_size import keep_scaled
from guiapp.ui.widgets import configured, paragraph, row

_MOST_LISTED = 50


class StabilityPage(RunPage[Stability]):
    kind = CheckKind.STABILITY
    title = "Check stability"
    verb = "Run"
    introduction = (
        "Another seed can give other communities with almost the same {symbol}.\n\n"
        "This runs the method with many seeds, fades the nodes on which the runs disagree, and offers "
        "the partition on which most of them agree."
    )
    amount_name = "How many seeds to try"
    amounts = tuple((f"{count} seeds", count) for count in (30, 10, 100, 300))
    is_live = False

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__(workspace, look)
        self.plot = FirmnessHistogram(workspace, look)
        keep_scaled(self.plot, minimumHeight=112)
        self.headline, self.explanation, self.footnote = (
            paragraph(role="heading"),
            paragraph(role=""),
            paragraph(),
        )
        self.fade = configured(QCheckBox("Fade the doubtful"), checked=True)
        self.fade.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.use = button("Use the consensus", "Keep it as a new partition, and show it")
        self.select = button("Select all doubtful nodes")
        self.doubtful = ShortTable("Most doubtful nodes", "Firmness")
        self._result = column(
            self.headline,
            self.plot,
            row(self.use, None, self.fade, spacing=0),
            self.explanation,
            self.doubtful,
            row(self.select, None),
            self.footnote,
        )
        self._lay_out(self._controls, self.message, self._result)
        self.check.changed.connect(self._fade)
        self.fade.toggled.connect(self._fade)
        self.use.clicked.connect(self._use_consensus)
        self.select.clicked.connect(lambda: self._select(slice(None)))
        self.doubtful.chosen.connect(lambda index: self._select(slice(index, index + 1)))
        self._fade()

    def make_check(self, state: State, method: Method, amount: Any) -> Check[Stability]:
        return stability_of(state, method, amount)

    def show_result(self, result: Stability | None) -> None:
        self._result.setVisible(result is not None)
        if result is None:
            self.plot.present(None)
            return
        document, count = self._document, len(result.doubtful)
        if result is not self.plot.content:
            settings = f"{counted(result.runs, 'run')} · {self.settings}"
            self.plot.present(result, settings)
            self.footnote.setText(settings)
            nodes, verb = counted(len(result.firmness), "node"), "is" if count == 1 else "are"
            self.headline.setText(f"{count:,} of {nodes} {verb} doubtful" if count else "Every node is firm")
            self.explanation.setText(_explain(result, document.state.objective))
            self.select.setVisible(count > 1)
        self.doubtful.fill(
            [
                (
                    one_line(document.graph.label(node)),
                    f"{result.firmness[node]:.0%}",
                    document.state.styles.colour(int(document.partition.membership[node])),
                )
                for node in result.doubtful[:_MOST_LISTED].tolist()
            ]
        )

    def _fade(self) -> None:
        result = self.check.result
        firmness = result.firmness if result is not None and self.fade.isChecked() else None
        if firmness is not self._document.firmness:
            self._document.set_firmness(firmness)

    def _select(self, ranks: slice) -> None:
        if result := self.check.result:
            self._document.select(result.doubtful[ranks])

    def _use_consensus(self) -> None:
        if record := self.check.record:
            self._document.add_partition(consensus_partition(record))


def _explain(result: Stability, objective: Objective) -> str:
    if result.communities == 1:
        return f"The consensus is one community. {objective.kind.on_one_community}"
    low, high = (brief_score(objective, each(result.run_scores)) for each in (np.min, np.max))
    return (
        f"The consensus has {result.communities:,} communities, with "
        f"{brief_equation(objective, result.score)}. "
        f"The runs scored {low if low == high else f'{low} to {high}'}. "
        f"A node is doubtful if under {FIRM:.0%} of them agree on its place."
    )
