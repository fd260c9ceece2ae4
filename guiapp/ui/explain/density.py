"""CPM: each community's density against γ, and what it earns by exceeding it."""

import numpy as np

from guiapp.graph.partition import Partition
from guiapp.quality.cpm import ConstantPotts
from guiapp.quality.objective import Objective
from guiapp.runtime.arrays import Float64s
from guiapp.runtime.text import MINUS, counted, format_amount
from guiapp.session.workspace import Workspace
from guiapp.ui.explain.bars import Bars, LabelledBar
from guiapp.ui.explain.equations import equation, fixed, gamma, less, over_communities, result
from guiapp.ui.explain.page import ExplainPage
from guiapp.ui.explain.shares import Shares, SharesPage
from guiapp.ui.explain.typeset import Box, Formula, beside, bracketed, fraction, operator, upright, variable
from guiapp.ui.look import Look
from guiapp.ui.panels.table import CommunityColumn
from guiapp.ui.widgets import paragraph

_MOST_BARS, _WIDEST_LINE = 8, 300


class DensityPage(ExplainPage[ConstantPotts]):
    title = "Density"

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__(workspace, look)
        self._verdict, self._key = paragraph("density-verdict", role=""), paragraph("density-key")
        self.bars, self._formula = Bars(look, "densities"), Formula(look, "by-density")
        for widget in (self._formula, self._verdict, self.bars, self._key):
            self._column.addWidget(widget)
        self._column.addStretch()

    @staticmethod
    def explains(objective: Objective) -> bool:
        return isinstance(objective, ConstantPotts)

    def _show(self, partition: Partition, objective: ConstantPotts) -> None:
        styles, densities = self._document.styles, objective.densities(partition)
        with_pairs = np.flatnonzero(partition.sizes > 1)
        shown = np.sort(with_pairs[np.argsort(-partition.sizes[with_pairs], kind="stable")[:_MOST_BARS]])
        target = self._drag.target
        if target is not None and target in with_pairs and target not in shown:
            shown[-1] = target
        full = 1.05 * densities[shown].max(initial=objective.resolution) or 1.0
        self.bars.show_bars(
            *(
                LabelledBar(
                    styles.name(each),
                    f"{densities[each]:.3g}".replace("-", MINUS),
                    [(densities[each] / full, styles.colour(each))],
                    objective.resolution / full,
                )
                for each in shown.tolist()
            )
        )
        self._formula.show_lines(*equation(variable("H"), *_of_all(partition, objective)))
        self._verdict.setText(_verdict(partition, objective, densities))
        largest = f" These are the {_MOST_BARS} largest." if len(with_pairs) > _MOST_BARS else ""
        self._key.setText(
            f"A community’s density is its {objective.weight_title.lower()} inside for each pair of members, "
            f"and the line marks γ.{largest} H counts the {objective.weight_title.lower()} inside all "
            "communities, and charges γ for each pair that shares one. So a community adds to H only if it "
            "passes the line, whatever the rest of the graph is like."
        )


class DensitySharesPage(SharesPage[ConstantPotts]):
    explains = staticmethod(DensityPage.explains)

    def _shares(self, partition: Partition, objective: ConstantPotts) -> Shares:
        def column(title: str, values: Float64s) -> CommunityColumn:
            return CommunityColumn(title, lambda community: format_amount(values[community]))

        inside, pairs = objective.found(partition), _pairs(partition, objective)
        shares, size = objective.shares(partition), variable("n", "c")
        pair_count = fraction(beside(size, "(", size, operator(MINUS), "1)"), "2")
        share = bracketed("[]", variable("L", "c"), operator(MINUS), gamma(), pair_count)
        signs = ", with negative edges counting against it" if objective.network.signed else ""
        return Shares(
            formula=equation(
                variable("H"), beside(over_communities(partition), share), *_of_all(partition, objective)
            ),
            columns=(
                column(objective.weight_title, inside),
                column("Pairs", pairs),
                CommunityColumn("Share", lambda each: fixed(shares[each], 2)),
            ),
            widths=(54, 56, 60) if pairs.max() < 10_000 else (58, 84, 76),
            working=lambda each: beside(
                _surplus(objective, inside[each], pairs[each]), result(objective, shares[each])
            ),
            key=(
                f"L is the {'weight' if objective.network.weighted else 'number'} of the edges inside "
                f"community c{signs}. It has n nodes, and pays γ for each pair of them, linked or not."
            ),
        )


def _pairs(partition: Partition, objective: ConstantPotts) -> Float64s:
    return objective.expected_within(partition.totals(objective.summands).masses)


def _of_all(partition: Partition, objective: ConstantPotts) -> list[Box]:
    """The result gets a line of its own where the numbers are long."""
    surplus = _surplus(objective, objective.found(partition).sum(), _pairs(partition, objective).sum())
    score = objective.score(partition)
    line = beside(surplus, result(objective, score))
    return (
        [line]
        if line.width < _WIDEST_LINE
        else [surplus, upright(fixed(score, objective.decimals), bold=True)]
    )


def _surplus(objective: ConstantPotts, inside: float, pairs: float) -> Box:
    return beside(f"{inside:z,.9g}".replace("-", MINUS), *less(objective.resolution), f"{pairs:z,.0f}")


def _verdict(partition: Partition, objective: ConstantPotts, densities: Float64s) -> str:
    judged, alone = int((partition.sizes > 1).sum()), int((partition.sizes == 1).sum())
    if judged == 0:
        return "Every node is alone, so there is no pair to pay for."
    denser = int((densities > objective.resolution).sum())
    lone = f" {counted(alone, 'node stands', 'nodes stand')} alone, at no cost." if alone else ""
    return (
        f"{denser:,} of {counted(judged, 'community', 'communities')} {'is' if denser == 1 else 'are'} "
        f"denser than γ\u00a0=\u00a0{objective.resolution:.3g}.{lone}"
    )
