"""Exporting a figure, with a preview that follows every choice. The choices last until the window closes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import cast

from PySide6.QtCore import QSizeF, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QHideEvent, QImage, QShowEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QHBoxLayout, QLineEdit, QPushButton, QVBoxLayout, QWidget

from guiapp.drawing.export import MOST_VECTOR_SHAPES, Sheet, image_of
from guiapp.drawing.figure import FigureOptions
from guiapp.drawing.heading import usual_title
from guiapp.drawing.paper import MM_PER_INCH
from guiapp.drawing.theme import DARK, LIGHT, Theme
from guiapp.drawing.viewport import Viewport
from guiapp.pictures.web.page import limit_in_words, shows_groups
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job
from guiapp.session.job_runner import JobRunner
from guiapp.session.workspace import Workspace
from guiapp.ui.appearance.controls import Form, ValueComboBox
from guiapp.ui.export.choices import FigureChoices, PageChoices
from guiapp.ui.export.page_controls import PageControls
from guiapp.ui.export.preview import Preview
from guiapp.ui.export.size import SizeControls
from guiapp.ui.look import Look
from guiapp.ui.text_size import keep_scaled, scaled
from guiapp.ui.widgets import configured, plain_label, row

_PAUSE_MILLISECONDS = 120
_PREVIEW_JOB, _COPY_JOB = "preview", "copy figure"
_MATRIX, _PAGE = "matrix", ".html"
_AREAS = {"Whole graph": False, "Current view": True, "Sorted matrix": _MATRIX}
_OF_ALL_SLICES = {"Alluvial diagram": "diagram", "Small multiples": "multiples"}
_BACKGROUNDS = {
    "White": (LIGHT, False),
    "Dark": (DARK, False),
    "Transparent": (LIGHT, True),
    "Transparent, for a dark page": (DARK, True),
}
type Choices = FigureChoices | PageChoices


class ExportDialog(QDialog):
    export_requested = Signal(str, object)
    """The extension and the `Choices`. The dialog stays until a file is chosen."""

    def __init__(
        self, window: QWidget, workspace: Workspace, look: Look, view: Callable[[], Viewport]
    ) -> None:
        super().__init__(window)
        self.setWindowTitle("Export figure")
        self._workspace, self._view = workspace, view
        self._jobs = JobRunner(self)
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self.preview = Preview(look)
        self.format = ValueComboBox([("PNG", ".png"), ("SVG", ".svg"), ("PDF", ".pdf"), ("Web page", _PAGE)])
        self.page = PageControls(workspace)
        self.area = ValueComboBox(_AREAS.items())
        self.background = ValueComboBox(_BACKGROUNDS.items())
        self.title = configured(QLineEdit(), placeholderText="None", maxLength=200)
        self.caption, self.legend = (
            configured(QCheckBox(each), checked=True) for each in ("Score and counts", "Legend")
        )
        self.summary = configured(plain_label(role="small"), wordWrap=True)
        self.copy, self.export = QPushButton("Copy"), configured(QPushButton("Export…"), default=True)
        self.copy.setToolTip("Copy the figure to the clipboard, as an image")
        cancel = QPushButton("Close")
        for button in (self.copy, cancel):
            button.setAutoDefault(False)

        form = self._form = Form()
        form.add("Format", self.format)
        self.sizing = SizeControls(form, self)
        form.add("Show", self.area)
        self._paper_rows = range(1, form.rowCount())
        form.add("Background", self.background)
        form.add("Title", self.title)
        form.add("", self.caption, self.legend)
        form.add("", self.page.replay)
        self._arrange(form, cancel)
        self._fit_format()
        self.format.activated.connect(self._fit_format)

        document = workspace.document
        for signal in (
            self.sizing.changed,
            self.page.changed,
            self.area.activated,
            self.background.activated,
            self.format.activated,
            self.title.textChanged,
            self.caption.toggled,
            self.legend.toggled,
            self.preview.resized,
            document.partition_changed,
            document.positions_changed,
            workspace.views.changed,
        ):
            signal.connect(self._redraw_soon)
        self._timer.timeout.connect(self._redraw)
        self.export.clicked.connect(partial(self._with_choices, self._export))
        self.copy.clicked.connect(partial(self._with_choices, self._copy))
        cancel.clicked.connect(self.reject)
        document.opened.connect(self._take_title)
        for box in (self.area, self.format):
            box.activated.connect(self._follow_title)
        for change in (document.state_changed, workspace.views.changed):
            change.connect(self._follow_document)
        self._take_title()

    @property
    def is_current(self) -> bool:
        return not (self._timer.isActive() or self._jobs.running)

    def choose_page(self) -> None:
        self.format.choose(_PAGE)
        self._fit_format()

    def choose_picture(self, picture: str | None) -> None:
        """None keeps the last choice, if this graph still offers it."""
        areas: dict[str, object] = dict(_AREAS)
        if (slices := self._workspace.document.graph.slices) is not None:
            whole = f"This {slices.slicing.noun}"
            areas = {title if area else whole: area for title, area in (areas | _OF_ALL_SLICES).items()}
        self.area.offer(areas.items())
        if picture is None:
            return
        if self.format.value == _PAGE:
            self.format.setCurrentIndex(0)
            self._fit_format()
        self.area.choose(picture)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_title()
        self.page.refresh()
        self.preview.show_message("Drawing…")
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()
        self._jobs.cancel_all()

    def _arrange(self, form: Form, cancel: QPushButton) -> None:
        panel = keep_scaled(QWidget(), minimumWidth=352, maximumWidth=352)
        column = QVBoxLayout(panel)
        column.setContentsMargins(18, 18, 18, 14)
        column.addLayout(form)
        column.addWidget(self.page, 1)
        column.addStretch()
        column.addWidget(self.summary)
        column.addSpacing(6)
        column.addLayout(row(self.copy, None, cancel, self.export))
        page = QHBoxLayout(self)
        page.setContentsMargins(0, 0, 0, 0)
        page.setSpacing(0)
        page.addWidget(self.preview, 1)
        page.addWidget(panel)
        room = self.screen().availableSize()
        self.resize(min(scaled(1100), room.width() - 80), min(scaled(660), room.height() - 90))

    def _fit_format(self) -> None:
        """A page has no size, no crop and no transparency."""
        is_page = self.format.value == _PAGE
        for each in self._paper_rows:
            self._form.setRowVisible(each, not is_page)
        self._form.setRowVisible(self._form.rowCount() - 1, is_page)
        self.page.setVisible(is_page)
        self.copy.setVisible(not is_page)
        theme, transparent = cast("tuple[Theme, bool]", self.background.value)
        self.background.offer(each for each in _BACKGROUNDS.items() if not (is_page and each[1][1]))
        self.background.choose((theme, transparent and not is_page))

    def _follow_document(self) -> None:
        if self.isVisible():
            self.page.refresh()

    def _take_title(self) -> None:
        self.title.setText(self._usual_title)
        self._offered_title = self.title.text()

    def _follow_title(self) -> None:
        """That of one slice names it. One that the user has typed stays."""
        if self.title.text() == self._offered_title:
            self._take_title()

    @property
    def _usual_title(self) -> str:
        document = self._workspace.document
        is_of_all = self.area.value in _OF_ALL_SLICES.values() and self.format.value != _PAGE
        return usual_title((document if is_of_all else document.on_show).graph.title)

    def _with_choices(self, use: Callable[[Choices], None]) -> None:
        theme, transparent = cast("tuple[Theme, bool]", self.background.value)
        view = self._view() if self.area.value is True else None
        options = FigureOptions(
            self.title.text(), self.caption.isChecked(), self.legend.isChecked(), transparent, view
        )
        if self.format.value == _PAGE:
            use(PageChoices(theme, replace(options, view=None), self.page.options))
            return
        if isinstance(self.area.value, str):
            options = replace(options, picture=self.area.value)
        try:
            paper = self.sizing.paper
        except CoterieError as error:
            self._refuse(error)
        else:
            use(FigureChoices(paper, theme, options))

    def _redraw_soon(self) -> None:
        if self.isVisible():
            self._timer.start()

    def _redraw(self) -> None:
        self._jobs.cancel(_PREVIEW_JOB)
        self._with_choices(self._start_preview)

    def _start_preview(self, choices: Choices) -> None:
        # Twice the screen's detail, so that thin lines look as they will on paper.
        room = self.preview.room * max(self.devicePixelRatioF(), 2)
        job = choices.job(self._workspace, partial(_previewed, room))
        self._jobs.start(_PREVIEW_JOB, job, lambda done: self._show(choices, *done), failed=self._refuse)

    def _show(self, choices: Choices, sheet: Sheet, image: QImage) -> None:
        self.preview.show_image(image, choices.theme)
        self._allow(True)
        if isinstance(choices, PageChoices):
            self.summary.setText(self._page_summary())
            return
        width, pixels = sheet.paper.inches * MM_PER_INCH, sheet.pixels
        views, graph = self._workspace.views, self._workspace.document.on_show.graph
        shown = views.part.graph if views.part else views.collapsed.groups.graph if views.collapsed else graph
        if self.format.value == ".png":
            detail = f"{pixels.width():,} × {pixels.height():,} pixels."
        elif choices.options.picture == _MATRIX:
            detail = "Text stays text. The cells of a large matrix are an image."
        elif choices.options.picture == "multiples":
            detail = "Text stays text. The edges of a crowded slice are an image."
        elif shown.edge_count > MOST_VECTOR_SHAPES and choices.options.picture == "map":
            detail = "Text stays text. So many edges are embedded as an image, so that the file opens."
        else:
            detail = "Text stays text, and shapes stay shapes."
        self.summary.setText(f"{width:.0f} × {width * sheet.aspect:.0f} mm. {detail}")

    def _page_summary(self) -> str:
        views = self._workspace.views
        if not (views.part or views.collapsed) and shows_groups(self._workspace.document.state, None):
            return f"{limit_in_words()}, so this one shows the community graph."
        return "One file that opens in a browser with no network, to pan, zoom and search."

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, CoterieError):
            self._workspace.jobs.failed.emit(error)
        self.preview.show_message(str(error))
        self.summary.clear()
        self._allow(False)

    def _allow(self, is_possible: bool) -> None:
        for button in (self.copy, self.export):
            button.setEnabled(is_possible)

    def _export(self, choices: Choices) -> None:
        self.export_requested.emit(self.format.value, choices)

    def _copy(self, choices: Choices) -> None:
        def copied(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self._workspace.noted.emit(
                (f"Copied the figure, {image.width():,} × {image.height():,} pixels.",)
            )

        self._workspace.jobs.start(_COPY_JOB, choices.job(self._workspace, image_of), copied)
        self.accept()


def _previewed(room: QSizeF, sheet: Sheet) -> Job[tuple[Sheet, QImage]]:
    width = max(round(min(room.width(), room.height() / sheet.aspect)), 1)
    return sheet, (yield from image_of(sheet, width))
