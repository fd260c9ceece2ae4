"""The manual and the list of keys, read from the installation's own files."""

import html
import re
import sys

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QKeySequence, QTextCharFormat, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QHBoxLayout, QListWidget, QListWidgetItem, QTextBrowser, QWidget

from guiapp.drawing.theme import Theme, qcolour
from guiapp.runtime.resources import RESOURCES
from guiapp.ui.actions import Actions, shortcut_text
from guiapp.ui.look import Look
from guiapp.ui.text_size import scaled
from guiapp.ui.widgets import configured

DOCS = RESOURCES / "docs" if (RESOURCES / "docs").is_dir() else RESOURCES.parent / "docs"
_PICTURE_WIDTH = 680
PAGES = {
    "First steps": ("window", "tutorial-figure", "tutorial-large", "tutorial-time"),
    "A study": ("files", "editing", "filters", "communities", "checks", "profiles", "tables", "time"),
    "Showing results": ("layouts", "appearance", "figures", "web-page"),
    "Teaching": ("runs", "presenting", "lessons", "lesson-files"),
    "Scripts": ("cli", "api", "networkx"),
    "Reference": ("modularity", "objectives", "methods", "formats", "projects", "performance", "installing"),
    "For developers": ("architecture", "extending", "testing"),
}
_CONTROL = "⌘" if sys.platform == "darwin" else "Ctrl"
_GESTURES = {
    "Drag a node or a selection": "See the change of score for each nearby community",
    "Drop on a region, a node or a row": "Join that community",
    "Drop on empty canvas, or hold Shift": "Only change place",
    "Esc": "Cancel the drag, or select nothing",
    f"Click; {_CONTROL}-click": "Select; add or remove",
    f"{_CONTROL}-drag on empty canvas": "Lasso",
    "Double-click a region": "Select its community",
    "Double-click in the community graph": "Open that community",
    "Double-click a name or swatch in the list": "Rename or recolour",
    "Drag on empty canvas; Shift and an arrow key": "Pan",
    "Wheel or pinch": "Zoom",
    "1 to 9": "Move the selection to that community",
}
_DIGIT_KEYS = [QKeySequence(str(digit)) for digit in range(1, 10)]


class ManualPage(QTextBrowser):
    """Shows the manual's own files and follows no link that leads elsewhere."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Page")
        self.setFrameShape(self.Shape.NoFrame)
        self.document().setDocumentMargin(18)

    def show_file(self, name: str, theme: Theme) -> None:
        self.setMarkdown((DOCS / name).read_text(encoding="utf-8"))
        self._typeset(theme)
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                look = frame.format()
                look.setCellPadding(5)
                look.setBorderCollapse(True)
                look.setBorderBrush(qcolour(theme.border))
                look.setTopMargin(8)
                look.setBottomMargin(8)
                frame.setFormat(look)

    def show_heading(self, anchor: str) -> None:
        """Qt gives Markdown's headings no anchors, so they are matched as GitHub spells them."""
        block = self.document().begin()
        while block.isValid():
            spelt = re.sub(r"[^\w -]", "", block.text()).lower().replace(" ", "-")
            if block.blockFormat().headingLevel() and spelt == anchor:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top))
                return
            block = block.next()

    def _typeset(self, theme: Theme) -> None:
        """Qt sets Markdown with no space between blocks, and with links in the application's colour."""
        link, block = QTextCharFormat(), self.document().begin()
        link.setForeground(qcolour(theme.accent))
        while block.isValid():
            cursor, spacing = QTextCursor(block), block.blockFormat()
            continues_code = (
                spacing.nonBreakableLines() and block.previous().blockFormat().nonBreakableLines()
            )
            if cursor.currentTable() is None and not continues_code:
                spacing.setTopMargin(20 if spacing.headingLevel() else 10)
                cursor.setBlockFormat(spacing)
            for span in block.textFormats():
                if span.format.isAnchor():
                    cursor.setPosition(block.position() + span.start)
                    cursor.setPosition(cursor.position() + span.length, QTextCursor.MoveMode.KeepAnchor)
                    cursor.mergeCharFormat(link)
            block = block.next()

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        image = QImage(
            str(DOCS / QUrl(name).path()) if kind == QTextDocument.ResourceType.ImageResource.value else ""
        )
        image.setDevicePixelRatio(max(image.width() / _PICTURE_WIDTH, 1))
        return image


def show_manual(window: QWidget, look: Look) -> None:
    page, names = ManualPage(), []
    contents = configured(QListWidget(), accessibleName="Contents", maximumWidth=scaled(230), wordWrap=True)
    contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    contents.setSpacing(2)
    bold = contents.font()
    bold.setBold(True)
    for part, stems in PAGES.items():
        QListWidgetItem(part, contents).setFont(bold)
        names.append(f"{stems[0]}.md")  # a part opens at its first page
        for stem in stems:
            names.append(f"{stem}.md")
            contents.addItem((DOCS / names[-1]).read_text(encoding="utf-8").partition("\n")[0].lstrip("# "))
    rows = {name: row for row, name in enumerate(names)}

    def follow(url: QUrl) -> None:
        if (row := rows.get(url.path() or names[contents.currentRow()])) is not None:
            contents.setCurrentRow(row)
            page.show_heading(url.fragment())

    contents.currentRowChanged.connect(lambda row: page.show_file(names[row], look.theme))
    page.anchorClicked.connect(follow)
    _show(window, "Coterie manual", 1020, contents, page)
    contents.setCurrentRow(1)


def show_keys(window: QWidget, actions: Actions) -> None:
    sections = {"Gestures": _GESTURES}
    for title, commands in actions.by_menu().items():
        sections[title] = {
            shortcut_text(action): action.text().replace("&", "")
            for action in commands
            if not action.shortcut().isEmpty() and action.shortcut() not in _DIGIT_KEYS
        }
    rows = [
        line
        for title, entries in sections.items()
        if entries
        for line in (
            f"<tr><td colspan=2><h3>{html.escape(title)}</h3></td></tr>",
            *(
                f"<tr><td>{html.escape(key)}</td><td>{html.escape(text)}</td></tr>"
                for key, text in entries.items()
            ),
        )
    ]
    page = ManualPage()
    page.setHtml(f"<table cellpadding=4>{''.join(rows)}</table>")
    _show(window, "Gestures and keys", 720, page)


def _show(window: QWidget, title: str, width: int, *widgets: QWidget) -> None:
    dialog = configured(QDialog(window), windowTitle=title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    layout = QHBoxLayout(dialog)
    for widget in widgets:
        layout.addWidget(widget)
    dialog.resize(
        min(scaled(width), window.screen().availableSize().width() - 40), min(760, window.height() - 40)
    )
    dialog.show()
