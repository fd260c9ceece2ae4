"""The status bar: what the score refers to, the seed, and running work."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QStatusBar, QToolButton

from guiapp.model.phrases import node_count_of
from guiapp.model.scoring_words import objective_name, scoring_notes
from guiapp.runtime import warmup
from guiapp.runtime.text import counted, one_line
from guiapp.session import run_controller
from guiapp.session.workspace import Workspace
from guiapp.ui.text_size import keep_scaled
from guiapp.ui.widgets import ElidedLabel, ProgressBar, configured, plain_label

_DOT = "  ·  "


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(sizeGripEnabled=False)
        self._workspace = workspace
        self.setContentsMargins(12, 0, 10, 0)
        self.facts, self.activity, self._seed = ElidedLabel(), plain_label(), plain_label()
        self._progress = configured(ProgressBar(), textVisible=False, accessibleName="Progress")
        keep_scaled(self._progress, minimumWidth=110, maximumWidth=110)
        self.cancel = configured(QToolButton(), text="Cancel", accessibleName="Cancel the running work")
        self.cancel.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.cancel.clicked.connect(workspace.cancel_newest)
        self.addPermanentWidget(self.facts, 1)
        for widget in (self.activity, self._progress, self.cancel, self._seed):
            self.addPermanentWidget(widget)
        self.setMinimumHeight(self.cancel.sizeHint().height() + 6)
        # Work that is waiting for its kernels reports nothing, so the bar has to look for itself.
        self._timer = QTimer(self, interval=500, singleShot=True)
        self._timer.timeout.connect(self._show_activity)
        workspace.document.state_changed.connect(self._show_facts)
        workspace.jobs.changed.connect(self._show_activity)
        self._show_facts()

    def _show_facts(self) -> None:
        state = self._workspace.document.state
        graph, objective = state.graph, state.objective
        weights, direction = objective.network.describe()
        if objective.network.weighted and graph.rows.weight_name not in (None, "weight"):
            weights += f" by {one_line(graph.rows.weight_name or '')}"
        kept, everyone, slices = node_count_of(graph), node_count_of(state.whole), graph.slices
        nodes = counted(everyone, "node")
        facts = (
            one_line(graph.title, 60),
            "" if slices is None else one_line(slices.slicing.describe(), 60),
            f"{kept:,} of {nodes}" if kept < everyone else nodes,
            graph.counted_edges(directed=state.network.directed)
            + (f" in {slices.counted}" if slices else ""),
            one_line("filtered: " + ", ".join(state.filters.describe()), 120) if state.filters else "",
        )
        scoring = objective_name(state), weights, direction, *scoring_notes(state)
        self.facts.setText(_DOT.join(filter(None, [*facts, *scoring])))
        self._seed.setText(f"·  seed {state.seed}")
        self._show_activity()

    def _show_activity(self) -> None:
        workspace = self._workspace
        running = list(workspace.jobs.running.values())
        self._progress.setVisible(bool(running))
        self.cancel.setVisible(bool(running))
        keeps = workspace.runs.has_best_so_far and list(workspace.jobs.running)[-1:] == [run_controller.JOB]
        self.cancel.setText("Stop and keep the best" if keeps else "Cancel")
        if running:
            newest = running[-1]
            compiling = " (slower on first use, while Coterie compiles)" if warmup.is_compiling() else ""
            self.activity.setText(f"{one_line(newest.text, 60) or 'Working'}{compiling}")
            self._progress.show_share(newest.fraction)
            self._timer.start()
        elif (layout := workspace.document.state.layout) is None:
            self.activity.setText("Positions as given")
        else:
            self.activity.setText(
                f"{layout.label} layout {'settled' if workspace.layouts.has_settled else 'stopped'}"
            )
