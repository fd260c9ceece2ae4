"""The null test's page."""

from typing import Any

from guiapp.analysis.null_test import NullTest
from guiapp.detection.registry import Method
from guiapp.drawing.score_text import brief_score
from guiapp.model.checks import CheckKind
from guiapp.model.operations.check import (
    Check,
    null_test_of,
)
from guiapp.model.state import State
from guiapp.runtime.text import UNDEFINED, counted
from guiapp.session.workspace import Workspace
from guiapp.ui.checks.histograms import NullHistogram
from guiapp.ui.checks.page import KeyFigures, RunPage
from guiapp.ui.look import Look
from guiapp.ui.page_parts import column, say
from guiapp.ui.text_size import keep_scaled
from guiapp.ui.widgets import paragraph


class NullTestPage(RunPage[NullTest]):
    kind = CheckKind.NULL_TEST
    title = "Test against chance"
    verb = "Test"
    introduction = (
        "A search can find communities even in noise, so a good {symbol} proves nothing by itself.\n\n"
        "This test rewires the graph at random, keeping every node’s degree, and searches each rewiring "
        "just as it does your graph. If they often score as well, your {symbol} is no evidence of "
        "communities."
    )
    amount_name = "How many rewirings to try"
    amounts = tuple((f"{count} rewirings", count) for count in (99, 19, 199, 999))

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__(workspace, look)
        self.plot = NullHistogram(workspace, look)
        keep_scaled(self.plot, minimumHeight=150)
        self.figures = KeyFigures(
            {
                "p-value": "How often chance does this well: (1 + rewirings that do) / (1 + rewirings)",
                "By chance": "The mean and standard deviation over the rewirings",
            }
        )
        self.headline, self.explanation, self.footnote = (
            paragraph(role="heading"),
            paragraph(role=""),
            paragraph(),
        )
        self._result = column(self.headline, self.plot, self.figures, self.explanation, self.footnote)
        self._lay_out(self._controls, self.message, self._result)

    def make_check(self, state: State, method: Method, amount: Any) -> Check[NullTest]:
        return null_test_of(state, method, amount)

    def show_result(self, result: NullTest | None) -> None:
        self._result.setVisible(result is not None)
        if result is None:
            self.plot.present(None)
            return
        is_final, settings = not self.check.is_running, self.settings
        p_value, rewirings = f"{result.p_value:.3g}", counted(result.samples, "rewiring")
        if result is not self.plot.content or is_final != bool(self.explanation.text()):
            outcome = f"p = {p_value}" if is_final else "unfinished"
            self.plot.present(result, f"{outcome} · {rewirings} · {settings}")
        objective = self._document.state.objective
        mean, spread = (
            objective.format_score(each, min(objective.decimals - 1, 3))
            for each in (result.null_mean, result.null_std)
        )
        self.figures.fill(p_value if is_final else UNDEFINED, f"{mean} ± {spread}")
        self.headline.setText(result.headline if is_final else f"{rewirings} so far…")
        say(self.explanation, result.explanation if is_final else "")
        on_show = brief_score(objective, self._document.score)
        if on_show != brief_score(objective, result.score):
            settings += f"\nThe partition on show has {objective.symbol} = {on_show}."
        self.footnote.setText(settings)
