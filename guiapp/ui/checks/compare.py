"""The page that compares two partitions."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer

from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted, format_q
from guiapp.runtime.work import Job
from guiapp.session.comparison_choices import Compared, PartitionChoice, comparing, reading, sources
from guiapp.session.worker_policy import Cost, policy
from guiapp.session.workspace import Workspace
from guiapp.ui.checks.overlap import Flows, OverlapPlot
from guiapp.ui.checks.page import CheckPage, CompactComboBox, KeyFigures
from guiapp.ui.files.file_chooser import FileChooser
from guiapp.ui.files.opener import PARTITION_FILES
from guiapp.ui.look import Look
from guiapp.ui.page_parts import button, column, say
from guiapp.ui.text_size import keep_scaled, scaled
from guiapp.ui.widgets import paragraph, plain_label, row

_JOB, _READING_JOB = "comparing", "reading to compare"
_SETTLING_MILLISECONDS = 150


class ComparePage(CheckPage):
    def __init__(self, workspace: Workspace, look: Look) -> None:
        super().__init__(workspace, look)
        self.first, self.second = (
            CompactComboBox("The first partition"),
            CompactComboBox("The second partition"),
        )
        self.figures = KeyFigures(
            {
                "AMI": "Adjusted mutual information: 1 for equal partitions, about 0 by chance",
                "NMI": "Normalised mutual information: 1 for equal partitions. Small communities raise it.",
                "Adjusted Rand": "Agreement about pairs of nodes: 1 for equal partitions, about 0 by chance",
            }
        )
        self.plot = OverlapPlot(workspace, look)
        self.select, self.explanation = button(""), paragraph()
        self._result = column(self.figures, row(self.select, None), self.plot, self.explanation)
        rows = []
        for word, choice in (("Compare", self.first), ("with", self.second)):
            label = plain_label(word, "muted")
            keep_scaled(label, minimumWidth=60, maximumWidth=60)
            rows.append(row(label))
            rows[-1].addWidget(choice, 1)
            choice.activated.connect(self._choose)
        self.open = button("File…", "Compare with a partition file or a project, of this graph or another")
        rows[-1].addWidget(self.open)
        self._lay_out(*rows, self.message, self._result)

        self.compared: Compared | None = None
        self._pair: tuple[PartitionChoice, PartitionChoice] | None = None
        self._chosen = "", ""
        self._from_files: dict[str, PartitionChoice] = {}
        self._is_waiting = False
        # While a run plays, a large partition changes faster than it can be compared.
        self._timer = QTimer(self, interval=_SETTLING_MILLISECONDS, singleShot=True)
        self._timer.timeout.connect(self._start)
        self._document.opened.connect(self._forget)
        workspace.jobs.changed.connect(self._notice_cancelling)
        self._document.nodes_changed.connect(self._forget_files)
        self.open.clicked.connect(self._choose_file)
        self.select.clicked.connect(self._select_differing)
        self.plot.picked.connect(self._document.select)

    def refresh(self) -> None:
        offered = sources(self._document) | self._from_files
        titles = list(offered)
        for default, (choice, chosen) in enumerate(zip((self.first, self.second), self._chosen, strict=True)):
            if titles != [choice.itemText(index) for index in range(choice.count())]:
                choice.clear()
                choice.addItems(titles)
            choice.setCurrentIndex(titles.index(chosen) if chosen in offered else default)
        pair = offered[titles[self.first.currentIndex()]], offered[titles[self.second.currentIndex()]]
        if self._pair is not None and all(map(PartitionChoice.is_same_as, pair, self._pair, strict=True)):
            return
        self._abandon()
        self._pair = pair
        if self._document.graph.node_count == 1:
            self._withdraw("The graph has one node, so all its partitions are the same.")
        elif policy.is_quick(self._document.graph.node_count, Cost.SORT):
            self._start()
        else:
            self._withdraw("Comparing…")
            self._timer.start()

    def _choose(self) -> None:
        self._chosen, self._pair = (self.first.currentText(), self.second.currentText()), None
        self.refresh()

    def _choose_file(self) -> None:
        def offer(path: Path, choice: PartitionChoice) -> None:
            title = f"File: {path.name}"
            self._from_files[title], self._chosen = choice, (self._chosen[0], title)
            self.refresh()

        def read(path: Path) -> None:
            self._workspace.jobs.start(
                _READING_JOB, reading(self._document.state, path), partial(offer, path)
            )

        FileChooser(self.window()).to_read("Compare with a partition file", PARTITION_FILES, read)

    def _forget_files(self) -> None:
        """They were matched to other nodes."""
        self._workspace.jobs.cancel(_READING_JOB)
        self._from_files.clear()

    def _forget(self) -> None:
        self._abandon()
        self._chosen, self._pair = ("", ""), None
        self._withdraw("")

    def _abandon(self) -> None:
        self._timer.stop()
        self._is_waiting = False
        self._workspace.jobs.cancel(_JOB)

    def _start(self) -> None:
        if self._pair is not None:
            inline = policy.is_quick(self._document.graph.node_count, Cost.SORT)
            self._workspace.jobs.start(
                _JOB, _flows(*self._pair), self._show, failed=self._fail, inline=inline
            )
            self._is_waiting = not inline

    def _notice_cancelling(self) -> None:
        if self._is_waiting and _JOB not in self._workspace.jobs.running:
            self._pair = None
            self._withdraw("This was stopped. Choose a partition to compare again.")

    def _fail(self, error: Exception) -> None:
        self._withdraw(str(error) if isinstance(error, CoterieError) else "")
        if not isinstance(error, CoterieError):
            self._workspace.jobs.failed.emit(error)

    def _withdraw(self, message: str) -> None:
        self.compared, self._is_waiting = None, False
        say(self.message, message)
        self._result.hide()
        self.plot.present(None)

    def _show(self, flows: Flows) -> None:
        compared = self.compared = flows.compared
        self._is_waiting = False
        ami, nmi, ari = map(format_q, compared.agreement)
        nodes = counted(compared.comparison.shared_nodes, "shared node")
        say(self.message, "")
        self.figures.fill(ami, nmi, ari)
        self.plot.setMinimumHeight(scaled(max(140, 40 + 15 * max(flows.sizes.shape))))
        self.plot.present(flows, f"AMI {ami} · NMI {nmi} · adjusted Rand {ari} · {nodes}")
        self.select.setText(f"Select the {counted(compared.differing, 'differing node')}")
        self.select.setVisible(compared.differing > 0)
        shared, count = compared.comparison.shared_nodes, len(compared.first.membership)
        coverage = (
            f"They are compared on the {shared:,} of the {count:,} nodes that both cover. "
            if shared < count
            else ""
        )
        self.explanation.setText(coverage + _remark(compared))
        self._result.show()

    def _select_differing(self) -> None:
        if self.compared is not None:
            self._document.select(self.compared.comparison.differing)


def _flows(first: PartitionChoice, second: PartitionChoice) -> Job[Flows]:
    return Flows.of((yield from comparing(first, second)))


def _remark(compared: Compared) -> str:
    comparison = compared.comparison
    counts = len(comparison.first.sizes), len(comparison.second.sizes)
    if comparison.identical:
        what = "Both are one community" if counts[0] == 1 else "The two are the same"
        return f"{what}. Another run, an edit or a node attribute gives you more to compare."
    if min(counts) == 1:
        return "One of the two is a single community, which says nothing of the other, so the measures are 0."
    return (
        f"{counts[0]:,} communities against {counts[1]:,}. They are paired by their largest overlaps, "
        "and a node differs if its two communities are not a pair. Click a ribbon to select its nodes."
    )
