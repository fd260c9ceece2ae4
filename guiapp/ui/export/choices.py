"""What the user asks of a figure, and the jobs that make it from what the canvas shows."""

from collections.abc import Callable
from dataclasses import dataclass, field

from guiapp.drawing.export import Sheet
from guiapp.drawing.figure import FigureOptions
from guiapp.drawing.paper import Paper
from guiapp.drawing.theme import LIGHT, Theme
from guiapp.pictures.figures import sheet_of, subject_of
from guiapp.runtime.work import Job
from guiapp.session.workspace import Workspace


@dataclass(frozen=True)
class FigureChoices:
    paper: Paper = field(default_factory=Paper.of)
    theme: Theme = LIGHT
    options: FigureOptions = field(default_factory=FigureOptions)

    def job[Result](self, workspace: Workspace, use: Callable[[Sheet], Job[Result]]) -> Job[Result]:
        """The figure is of the document as it is now, whenever the job runs."""
        document, views = workspace.document, workspace.views
        snapshot = workspace.layouts.snapshot()
        finding = subject_of(
            snapshot,
            self.theme,
            document.sizes,
            views.part or views.collapsed,
            document.firmness,
        )

        def work() -> Job[Result]:
            sheet = yield from sheet_of(snapshot, finding, self.paper, self.theme, self.options)
            return (yield from use(sheet))

        return work()
