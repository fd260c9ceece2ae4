"""Makes the Attributes tab and the page of its cross-table when they are first wanted."""

from functools import cached_property

from guiapp.runtime.work import Job
from guiapp.session.workspace import Workspace
from guiapp.ui.files.opener import Opener
from guiapp.ui.files.saver import Saver
from guiapp.ui.look import Look
from guiapp.ui.panels.side import SidePanel
from guiapp.ui.panels.wide import WidePlace
lazy from guiapp.model.attribute_report import AttributeReport, report_on_attributes
lazy from guiapp.session.live_result import LiveResult
lazy from guiapp.ui.attributes.cross_table_page import CrossTablePage
lazy from guiapp.ui.attributes.tab import AttributesTab

ATTRIBUTES, CROSS_TABLE = "Attributes", "Cross-table"


class AttributePages:
    def __init__(
        self, workspace: Workspace, look: Look, side: SidePanel, wide: WidePlace, opener: Opener, saver: Saver
    ) -> None:
        self._workspace, self._look, self._wide = workspace, look, wide
        self._opener, self._saver = opener, saver
        self._wanted: str | None = None
        side.add_tab(ATTRIBUTES, lambda: self.tab)
        wide.add_page(CROSS_TABLE, lambda: self.cross_table, under=True)

    @cached_property
    def live(self) -> LiveResult[AttributeReport | None]:
        return LiveResult(self._workspace, self._report)

    @cached_property
    def tab(self) -> AttributesTab:
        tab = AttributesTab(self._workspace, self._look, self.live)
        tab.chosen.connect(self._choose)
        tab.join.clicked.connect(lambda: self._opener.choose_node_table())
        tab.expand.clicked.connect(lambda: self._wide.toggle_page(CROSS_TABLE))
        return tab

    @cached_property
    def cross_table(self) -> CrossTablePage:
        page = CrossTablePage(self._workspace, self._look, self.live, self._saver)
        page.attribute.activated.connect(lambda: self._choose(page.attribute.currentData()))
        return page

    def _choose(self, name: str) -> None:
        self._wanted = name
        self.live.ask()

    def _report(self) -> Job[AttributeReport | None]:
        document, last = self._workspace.document.on_show, self.live.result
        known = None if last is None else last.ranking
        return report_on_attributes(
            document.state, document.partition.membership, document.styles, self._wanted, known
        )
