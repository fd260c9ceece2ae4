"""The balls-and-strings experiment, played as an animation or drawn by hand."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from guiapp.graph.partition import Partition
from guiapp.lessons.balls_and_strings import DRAWS, Draws, tally
from guiapp.quality.modularity import Modularity
from guiapp.quality.objective import Objective
from guiapp.quality.pairwise import Terms
from guiapp.runtime.arrays import Float64s
from guiapp.runtime.text import counted, format_q, one_line
from guiapp.session.pair_highlight import LitPair
from guiapp.session.workspace import Workspace
from guiapp.ui.canvas.easing import Easing
from guiapp.ui.explain.bag import SECONDS, STRINGS_IN_VIEW, Bag, Colours, DrawProgress
from guiapp.ui.explain.experiment import ExperimentPage, TallyPlot
from guiapp.ui.look import Look
from guiapp.ui.widgets import configured, paragraph, plain_label, row

_MOST_FOLLOWED = 4
"""Later draws of the animation come too fast to show on the graph."""


class StringsPage(ExperimentPage[Modularity]):
    title = "Experiment"

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__(workspace, look, "Play", SECONDS)
        self._by_hand: DrawProgress | None = None
        self._flight = Easing(self, self._follow)
        self._flight.finished.connect(self._follow)
        self.draw_one, self.cut = (
            configured(QPushButton(text), focusPolicy=Qt.FocusPolicy.TabFocus) for text in ("Draw one", "Cut")
        )
        self.draw_one.clicked.connect(lambda: self._take_over(DrawProgress.with_one_more))
        self.cut.clicked.connect(lambda: self._take_over(lambda now: replace(now, cut=not now.cut)))
        self.skip.setText("Skip")
        self.skip.setToolTip(f"Make all {DRAWS:,} draws of each kind")
        self._drawn_for: tuple[object, ...] = ()
        self._tallied_for: Partition | None = None
        self._bag, self._plot = Bag(look), TallyPlot(("strings", "loose pairs"), DRAWS)
        self._plot.set_scale(-0.22, 1.22, (0, 0.5, 1))
        self._titles = [plain_label(role="small") for _ in range(3)]
        self._figures = [
            plain_label(role="figure", name=f"tally-{name}") for name in ("strings", "balls", "difference")
        ]
        self._titles[0].setObjectName("strings-title")
        self._description = paragraph("strings-description")
        self._column.addWidget(self._bag, 5)
        self._column.addLayout(row(self.draw_one, self.cut, None, self.play, self.skip))
        for title, figure in zip(self._titles, self._figures, strict=True):
            self._column.addLayout(row(title, None, figure))
        self._column.addWidget(self._plot, 3)
        self._column.addWidget(self._description)

    @staticmethod
    def explains(objective: Objective) -> bool:
        return isinstance(objective, Modularity) and not objective.network.signed

    def _start_afresh(self) -> None:
        self._drawn_for, self._tallied_for, self._by_hand = (), None, None
        super()._start_afresh()

    @property
    def _moment(self) -> DrawProgress:
        if self._by_hand is None:
            return DrawProgress.at(self._seconds)
        return replace(self._by_hand, flight=self._flight.share)

    def _take_over(self, change: Callable[[DrawProgress], DrawProgress]) -> None:
        """Playing again starts from the first draw."""
        moment = change(DrawProgress.at(0) if self._is_over else self._moment)
        self._attempt += self._is_over
        self.clock.stop()
        self.clock.setCurrentTime(0)
        self._by_hand = moment
        self._flight.restart()
        self._follow()

    def _tick(self) -> None:
        self._by_hand = None
        super()._tick()

    def _show(self, partition: Partition, objective: Modularity) -> None:
        self._count(partition, objective)
        self._bag.has_two_sides = objective.sides is not None
        moment, styles = self._moment, self._document.styles

        def colours(communities: list[int]) -> Colours:
            return styles.colour(communities[0]), styles.colour(communities[1])

        pairs, count = (
            (self._draws.balls, moment.balls) if moment.cut else (self._draws.strings, moment.strings)
        )
        nodes, ends = pairs[count - 1], objective.network.arcs[0]
        latest = partition.membership[nodes].tolist()
        is_whole = len(ends) <= STRINGS_IN_VIEW and objective.sides is None
        contents = partition.membership[ends if is_whole else self._draws.strings[-STRINGS_IN_VIEW:]].tolist()
        first, second = (one_line(self._document.graph.label(node), 40) for node in nodes.tolist())
        is_followed = count and (self._by_hand is not None or count <= _MOST_FOLLOWED)
        self._pair_highlight.light(
            LitPair(nodes[:1], nodes[1:], is_loose=bool(moment.cut)) if is_followed else None
        )
        self.cut.setText("Tie again" if moment.cut and not self._is_over else "Cut the strings")
        self._bag.show_moment(
            moment,
            list(map(colours, contents)),
            colours(latest) if count else None,
            (first, second),
            latest[0] == latest[1],
        )
        strings, balls = self._tallies[0][: moment.strings], self._tallies[1][: moment.balls]
        self._plot.show_tallies((strings, balls), objective.terms(partition), self._look.theme)
        self._show_figures(strings, balls, objective, objective.terms(partition))
        self._description.setText(_describe_experiment(objective))

    def _count(self, partition: Partition, objective: Modularity) -> None:
        network, sides, seed = objective.network, objective.sides, self._document.state.seed
        if (network, sides, seed, self._attempt) != self._drawn_for:
            self._drawn_for, self._tallied_for = (network, sides, seed, self._attempt), None
            self._draws = Draws.of(
                network, seed, self._attempt, sides=None if sides is None else sides.of_node
            )
        if partition is not self._tallied_for:
            self._tallied_for = partition
            self._tallies = [
                tally(each, partition.membership) for each in (self._draws.strings, self._draws.balls)
            ]

    def _show_figures(self, strings: Float64s, balls: Float64s, objective: Modularity, exact: Terms) -> None:
        resolution = objective.resolution
        scaled = "" if resolution == 1 else f"{resolution:g} × "
        drawn = [
            counted(len(each), what) if len(each) else f"{what}s"
            for each, what in ((strings, "string"), (balls, "loose pair"))
        ]
        rows = (
            (f"Matches in {drawn[0]}", strings[-1:], exact.inside),
            (f"Matches in {drawn[1]}", balls[-1:], exact.expected),
            (
                f"Q: strings − {scaled}loose pairs",
                np.array([objective.combine(strings[-1], balls[-1])] if len(balls) and len(strings) else []),
                objective.combine(*exact),
            ),
        )
        for title, figure, (text, estimate, value) in zip(self._titles, self._figures, rows, strict=True):
            title.setText(text)
            so_far = f"{format_q(estimate[0], 3)} →" if len(estimate) else "expect"
            figure.setText(f"{so_far} {format_q(value, 3)}")


def _describe_experiment(objective: Modularity) -> str:
    network, resolution = objective.network, objective.resolution
    heavier = " A heavier string is drawn more often, and so are its balls." if network.weighted else ""
    pair = "one tail ball and one head ball" if network.directed else "two balls"
    ends = "a ball at either end, in its node’s colour"
    if objective.sides is not None:
        ends = (
            "a round ball for its node on one side and a square one for that on the other, in their colours"
        )
        pair = "one round ball and one square"
        if len(objective.null_model.products) > 1:
            pair += " from arcs that ran the same way"
    scaled = "" if resolution == 1 else ", once the second is multiplied by the resolution"
    return (
        f"Each edge is a string with {ends}. Draw a string: how often do "
        f"its balls match? Now cut all the strings and draw {pair}, putting each back: how often do those "
        f"match? Q is the difference{scaled}.{heavier} The arrows and dashed lines give the exact values."
    )
