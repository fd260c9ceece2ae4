"""The format, size, pace and range of a film, with the length that results."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QWidget

from guiapp.drawing.paper import Paper
from guiapp.model.beats import STEP_UNITS
from guiapp.pictures.film_frame import frame_pixels
from guiapp.pictures.film_plan import FilmOptions, Still, parts_of, plan_film
from guiapp.pictures.film_writer import FRAMES_PER_SECOND, check_film, find_ffmpeg
from guiapp.pictures.slice_maps import film_pace
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted
from guiapp.session.latest_job import LatestJob
from guiapp.session.playback import SPEEDS
from guiapp.session.workspace import Workspace
from guiapp.ui.widgets import configured, paragraph, plain_label

FORMATS = frozendict({".mp4": "MP4 video", ".gif": "Animated GIF", ".png": "Numbered PNG frames"})
_SIZES = frozendict(
    {"Slide": (1280, 720), "Sharp slide": (1920, 1080), "4:3 slide": (1024, 768), "Web page": (900, 506)}
)


class FilmDialog(QDialog):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self.setWindowTitle("Export the run as a film")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._state, beat = workspace.document.state, workspace.playback.beat
        self._planning: LatestJob[list[Still]] = LatestJob(self, self._take_plan, self._refuse)
        self._form = QFormLayout(self, verticalSpacing=8, horizontalSpacing=14)
        self._form.setContentsMargins(18, 16, 18, 14)
        self._values: dict[QComboBox, list[Any]] = {}
        history, has_ffmpeg = self._state.history, find_ffmpeg() is not None
        units = STEP_UNITS if history.is_narrated else STEP_UNITS[-2:]
        parts = parts_of(history) if self._state.graph.slices is None else []
        ranges: list[tuple[str, object]] = [("The step on show", beat)] * (0 < beat.position < history.end)
        ranges += [(each.title, each.key) for each in parts]

        self.format = self._choice("Format", [(title, suffix) for suffix, title in FORMATS.items()])
        self.format.setCurrentIndex(0 if has_ffmpeg else 1)
        self.frame_size = self._choice(
            "Size",
            [(f"{title}, {width} × {height}", (width, height)) for title, (width, height) in _SIZES.items()],
        )
        self.steps = self._choice(
            "Show", [("An overview", None), *((f"Each {unit}, with time to read", unit) for unit in units)]
        )
        self.speed = self._choice("Speed", [(f"{each:g}×", each) for each in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(1))
        self.start = self._choice("From", [("The start", None), *ranges])
        self.end = self._choice("To", [("The end", None), *ranges])
        self.length = paragraph("film-length", role="")
        self._form.setSizeConstraint(QFormLayout.SizeConstraint.SetFixedSize)
        self.steps.setMinimumWidth(38 * self.fontMetrics().averageCharWidth())
        self._form.addRow(plain_label("Length"), self.length)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        self.export = buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        self.export.setDefault(True)
        buttons.rejected.connect(self.reject)
        self._form.addRow(buttons)
        for box in self._values:
            box.currentIndexChanged.connect(self._plan)
        self.finished.connect(self._planning.cancel)
        if (slices := self._state.graph.slices) is not None:
            self.setWindowTitle(f"Export the {slices.slicing.noun}s as a film")
            self.frame_size.setMinimumWidth(self.steps.minimumWidth())
            for box in (self.steps, self.start, self.end):
                self._form.setRowVisible(box, False)
        self._plan()

    @property
    def suffix(self) -> str:
        return str(self._value(self.format))

    @property
    def paper(self) -> Paper:
        width, height = self._value(self.frame_size)
        return Paper.of(width, height=height)

    @property
    def options(self) -> FilmOptions:
        return FilmOptions(*map(self._value, (self.steps, self.speed, self.start, self.end)))

    def _choice(self, title: str, entries: Sequence[tuple[str, object]]) -> QComboBox:
        box = configured(QComboBox(), accessibleName=title)
        box.addItems([text for text, _ in entries])
        self._values[box] = [value for _, value in entries]
        self._form.addRow(plain_label(title), box)
        return box

    def _value(self, box: QComboBox) -> Any:
        return self._values[box][box.currentIndex()]

    def _plan(self) -> None:
        self.export.setEnabled(False)
        self.length.setText("Working it out…")
        self._planning.cancel()
        if (slices := self._state.graph.slices) is None:
            self._planning.ask(plan_film(self._state, self.options))
        else:
            hold, fade = film_pace(len(slices), self.options.speed)
            self._show_length(len(slices) * (1 + fade) - fade, len(slices) * (hold + fade))

    def _take_plan(self, stills: list[Still]) -> None:
        self._show_length(len(stills), sum(each.frames for each in stills))

    def _show_length(self, pictures: int, frames: int) -> None:
        try:
            check_film(self.suffix, frame_pixels(self.paper), pictures)
        except CoterieError as error:
            self._refuse(error)
            return
        minutes, seconds = divmod(max(round(frames / FRAMES_PER_SECOND), 1), 60)
        files = f", in {counted(frames, 'file')}" if self.suffix == ".png" else ""
        self.length.setText((f"{minutes} min {seconds} s" if minutes else f"{seconds} s") + files)
        self.export.setEnabled(True)

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, CoterieError):
            raise error
        self.length.setText(str(error))
