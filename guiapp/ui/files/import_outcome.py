"""The graph that a reading would give: its picture, its counts and what was assumed."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QVBoxLayout, QWidget

from guiapp.graph.graph import Graph
from guiapp.graph.provenance import reading_of
from guiapp.pictures.thumbnail import Thumbnail, thumbnail
from guiapp.runtime.text import counted
from guiapp.session.job_runner import JobRunner
from guiapp.ui.look import Look
from guiapp.ui.widgets import configured, paragraph, plain_label, scrolling, set_style_property
lazy from guiapp.formats.assembly import without_way_to_change

_PICTURE = QSize(310, 220)
_JOB = "picture"


class ImportOutcome(QWidget):
    def __init__(self, jobs: JobRunner, look: Look) -> None:
        super().__init__()
        self._jobs, self._look = jobs, look
        self.setFixedWidth(_PICTURE.width() + 2)
        self.picture = configured(plain_label(role="small", name="thumbnail"), accessibleName="The graph")
        self.picture.setFixedHeight(_PICTURE.height() + 2)
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._caption = paragraph()
        self.counts = paragraph(role="heading")
        self.statement, self.notes = paragraph("outcome", role=""), paragraph()
        page = QWidget()
        words = QVBoxLayout(page)
        words.setContentsMargins(0, 0, 0, 0)
        words.setSpacing(6)
        for label in (self.counts, self.statement, self.notes):
            words.addWidget(label)
        words.addStretch()
        scroller = scrolling(page)
        scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.picture)
        layout.addWidget(self._caption)
        layout.addWidget(scroller, 1)

    def show_graph(self, graph: Graph) -> None:
        counts = [counted(graph.node_count, "node"), counted(graph.edge_count, "edge")]
        if graph.self_loop_count:
            counts.append(counted(graph.self_loop_count, "self-loop"))
        reading = reading_of(graph.provenance)
        self._say(" · ".join(counts), reading.describe() if reading else "", graph.notes)
        self.picture.setText("Drawing…")
        job = thumbnail(graph, _PICTURE, self.devicePixelRatioF(), self._look.theme)
        self._jobs.start(_JOB, job, self._show_picture, failed=lambda _: self.picture.setText("No picture"))

    def show_waiting(self) -> None:
        self._say("Counting…", "")

    def show_problem(self, text: str) -> None:
        self._say("No graph yet", text, is_problem=True)

    def _say(self, counts: str, text: str, notes: tuple[str, ...] = (), *, is_problem: bool = False) -> None:
        self._jobs.cancel(_JOB)
        self.picture.clear()
        self._caption.hide()
        self.counts.setText(counts)
        self.statement.setText(text)
        set_style_property(self.statement, "problem", is_problem)
        self.notes.setText("\n\n".join(map(without_way_to_change, notes)))

    def _show_picture(self, picture: Thumbnail) -> None:
        self.picture.setPixmap(QPixmap.fromImage(picture.image))
        self._caption.setText("The picture shows a part of the graph.")
        self._caption.setVisible(not picture.is_whole)
