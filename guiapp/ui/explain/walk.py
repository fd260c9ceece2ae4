"""A random walk played as an animation, with its code and that code's length for each step."""

import math

import numpy as np

from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Partition
from guiapp.lessons.walker import STEPS, CodedWalk, Meaning, Walk, Word, jump_chance, take_walk
from guiapp.model.phrases import describe_nodes
from guiapp.quality.map_equation import MapEquation
from guiapp.quality.objective import Objective
from guiapp.runtime.text import counted
from guiapp.session.job_runner import JobRunner
from guiapp.session.workspace import Workspace
from guiapp.ui.explain.experiment import ExperimentPage, TallyPlot
from guiapp.ui.explain.walk_picture import CodeTape, WalkMap
from guiapp.ui.look import Look
from guiapp.ui.widgets import ElidedLabel, paragraph, plain_label, row

_JOB = "walk"
_SLOW_STEPS, _SECONDS_A_STEP, _FAST_SECONDS = 10, 0.9, 7.0
_SLOW_SECONDS = _SLOW_STEPS * _SECONDS_A_STEP
_DIGITS_IN_VIEW, _STEPS_IN_VIEW = 40, 12


class WalkPage(ExperimentPage[MapEquation]):
    title = "Walker"

    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__(workspace, look, "Walk", _SLOW_SECONDS + _FAST_SECONDS)
        self.jobs = JobRunner(self)
        self.jobs.failed.connect(workspace.jobs.failed)
        self._asked_for: tuple[ScoredNetwork, int, int] | None = None
        self._walk: Walk | None = None
        self._coded: CodedWalk | None = None
        self._map, self._tape, self._plot = (
            WalkMap(look),
            CodeTape(look),
            TallyPlot(("L", "one codebook"), STEPS),
        )
        self._step = ElidedLabel("small")
        self._step.setObjectName("step")
        self._title, self._figure = plain_label(role="small"), plain_label(role="figure", name="tally-bits")
        self._description = paragraph("walk-description")
        self._column.addWidget(self._map, 4)
        for widget in (self._tape, self._step):
            self._column.addWidget(widget)
        self._column.addLayout(row(self.play, self.skip, None))
        self._column.addLayout(row(self._title, None, self._figure))
        self._column.addWidget(self._plot, 3)
        self._column.addWidget(self._description)
        self._document.positions_changed.connect(self._follow)

    @staticmethod
    def explains(objective: Objective) -> bool:
        return isinstance(objective, MapEquation)

    def _start_afresh(self) -> None:
        self.jobs.cancel_all()
        self._asked_for = self._walk = self._coded = None
        self._map.clear()
        super()._start_afresh()

    def _show(self, partition: Partition, objective: MapEquation) -> None:
        coded, styles = self._code(partition, objective), self._document.styles
        steps, flight = _steps_at(self._seconds) if coded else (0, 1.0)
        self._map.show_graph(partition, self._document.positions, styles)
        self._map.show_walker(self._walk, steps, flight)
        self._tape.show_words(_latest_words(coded, steps) if coded else (), styles)
        self._step.setText(self._describe(coded, steps - 1) if coded and steps else "")
        means = coded.mean_lengths[:steps] if coded else np.zeros(0)
        exact = objective.score(partition), objective.baseline
        low, high = max(math.floor(min(exact)) - 1, 0), math.ceil(max(exact)) + 1
        self._plot.set_scale(low - 0.4, high + 0.4, range(low, high + 1, 1 + (high - low) // 6))
        self._plot.show_tallies((means, means[:0]), exact, self._look.theme)
        self._title.setText(f"Bits a step, in {counted(steps, 'step')}" if steps else "Bits a step")
        self._figure.setText(f"{f'{means[-1]:.3f} →' if steps else 'expect'} {exact[0]:z.3f}")
        self._description.setText(_describe_walk(objective.network))

    def _code(self, partition: Partition, objective: MapEquation) -> CodedWalk | None:
        """None until a worker has taken the walk, which then serves for every partition."""
        settings = objective.network, self._document.state.seed, self._attempt
        if settings != self._asked_for:
            self._asked_for, self._walk, self._coded = settings, None, None
            self.jobs.start(_JOB, take_walk(*settings), self._take)
        if self._walk is not None and (self._coded is None or self._coded.partition is not partition):
            self._coded = CodedWalk(self._walk, partition, objective)
        return self._coded

    def _take(self, walk: Walk) -> None:
        self._walk = walk
        self._follow()

    def _describe(self, coded: CodedWalk, step: int) -> str:
        words = coded.words(step)
        who = describe_nodes(self._document.graph, coded.walk.heads[[step]], capital=len(words) == 1)
        names = {Meaning.LEAVE: "Leave", Meaning.ENTER: "enter", Meaning.NODE: who}
        lengths = " + ".join(f"{word.bits:z.1f}" for word in words)
        return f"{', '.join(names[word.meaning] for word in words)}: {lengths} bits"


def _steps_at(seconds: float) -> tuple[int, float]:
    """The steps begun, and how far the last has got. A few are slow, and the rest gather speed."""
    if seconds < _SLOW_SECONDS:
        steps = math.ceil(seconds / _SECONDS_A_STEP)
        return steps, min(2 * (seconds / _SECONDS_A_STEP - steps + 1), 1)
    return round(_SLOW_STEPS * (STEPS / _SLOW_STEPS) ** ((seconds - _SLOW_SECONDS) / _FAST_SECONDS) ** 1.5), 1


def _latest_words(coded: CodedWalk, steps: int) -> list[Word]:
    words: list[Word] = []
    for step in reversed(range(max(steps - _STEPS_IN_VIEW, 0), steps)):
        if sum(len(word.digits) for word in words) < _DIGITS_IN_VIEW:
            words[:0] = coded.words(step)
    return words


def _describe_walk(network: ScoredNetwork) -> str:
    links = "arcs" if network.directed else "edges"
    heavier = ", heavier ones more often" if network.weighted else ""
    stuck = ", or at a dead end" if network.directed else ""
    return (
        f"A walker follows {links} at random{heavier}. Each step is written as the word for the node "
        "reached, from its community’s codebook. To cross over takes two more: an outlined word for "
        "leaving, and a grey one for the community entered. Common words are short, so communities that "
        "hold the walker give a short code, and its mean length tends to L.\n"
        "The tally counts ideal lengths, which the words on show round up to whole bits. "
        f"After {jump_chance(network):.0%} of steps{stuck}, the walker makes a jump, which is not written."
    )
