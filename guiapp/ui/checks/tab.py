"""The way in to the checks. Their widgets and mathematics are imported when they are first shown."""

from functools import cached_property, partial

from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Command, Menu
from guiapp.ui.look import Look
from guiapp.ui.panels.wide import WidePlace
lazy from guiapp.ui.checks.panel import ChecksPanel

TITLE = "Is it real?"


class Checks:
    def __init__(self, workspace: Workspace, look: Look, wide: WidePlace) -> None:
        self._workspace, self._look, self._wide = workspace, look, wide
        wide.add_page(TITLE, lambda: self.panel)

    @cached_property
    def panel(self) -> ChecksPanel:
        return ChecksPanel(self._workspace, self._look)

    def toggle(self) -> None:
        self._wide.toggle_page(TITLE)

    def test_significance(self) -> None:
        self._begin("Chance")

    def menu(self) -> Menu:
        return Menu(
            "checks",
            "&Is It Real?",
            [
                Command("test-significance", "Test Against &Chance", self.test_significance),
                Command("check-stability", "Check &Stability", partial(self._begin, "Stability")),
                Command("sweep-resolution", "Sweep the &Resolution", partial(self._begin, "Resolution")),
                Command("second-opinion", "Get a Second &Opinion", partial(self._begin, "Opinions")),
                Command("compare-partitions", "Compare &Partitions", partial(self._begin, "Compare")),
            ],
        )

    def _begin(self, title: str) -> None:
        self._wide.show_page(TITLE)
        self.panel.show_page(title).begin()
