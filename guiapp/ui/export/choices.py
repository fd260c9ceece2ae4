"""What the user asks of a figure, and the jobs that make it from what the canvas shows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from guiapp.drawing.export import Sheet
from guiapp.drawing.figure import SLICE_PICTURES, Figure, FigureOptions
from guiapp.drawing.paper import Paper
from guiapp.drawing.theme import LIGHT, Theme
from guiapp.pictures.figures import sheet_of, subject_of
from guiapp.runtime.work import Job
from guiapp.session.workspace import Workspace
lazy from guiapp.pictures.slice_pictures import slices_sheet
lazy from guiapp.pictures.web.page import PageOptions, PageSubject, export_page, page_of, page_subject


@dataclass(frozen=True)
class FigureChoices:
    paper: Paper = field(default_factory=Paper.of)
    theme: Theme = LIGHT
    options: FigureOptions = field(default_factory=FigureOptions)

    def job[Result](self, workspace: Workspace, use: Callable[[Sheet], Job[Result]]) -> Job[Result]:
        """The figure is of the document as it is now, whenever the job runs."""
        document, views = workspace.document.on_show, workspace.views
        snapshot = document.snapshot(workspace.layouts.snapshot())
        finding = subject_of(
            snapshot,
            self.theme,
            document.sizes,
            views.active_view,
            document.firmness,
        )
        if self.options.picture in SLICE_PICTURES:
            making = slices_sheet(workspace.layouts.snapshot(), self.paper, self.theme, self.options)
        else:
            making = sheet_of(snapshot, finding, self.paper, self.theme, self.options)

        def work() -> Job[Result]:
            return (yield from use((yield from making)))

        return work()


class PageChoices:
    """As `FigureChoices`, for a web page."""

    def __init__(self, theme: Theme, options: FigureOptions, page: PageOptions) -> None:
        self.theme, self.options, self.page = theme, options, page

    def job[Result](self, workspace: Workspace, use: Callable[[Sheet], Job[Result]]) -> Job[Result]:
        """A figure of what the page will show."""
        finding = self._subject(workspace)

        def work() -> Job[Result]:
            return (yield from use(Figure((yield from finding).figure, Paper.of(), self.options).sheet))

        return work()

    def export(self, workspace: Workspace, path: Path) -> Job[tuple[str, ...]]:
        return export_page(page_of(self._subject(workspace), self.options, self.page), path)

    def _subject(self, workspace: Workspace) -> Job[PageSubject]:
        document, views = workspace.document.on_show, workspace.views
        return page_subject(
            document.snapshot(workspace.layouts.snapshot()),
            self.theme,
            self.page,
            document.sizes,
            views.active_view,
            document.firmness,
        )
