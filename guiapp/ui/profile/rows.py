"""A profile's sections as one list. Text wraps, so that no name is cut."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from guiapp.drawing.palette import Styles
from guiapp.drawing.theme import qcolour
from guiapp.model.profiles.sheet import WHOLE_GRAPH, Bar, Row, Section, Sheet
from guiapp.ui.look import Look, mixed, swatch
from guiapp.ui.tables.cells import Index, Role
from guiapp.ui.widgets import plain_tooltip
lazy from guiapp.ui.profile.charts import paint_bar, paint_histogram

type Line = Section | Row | str
"""A heading, a row or a note."""

_ROOT = QModelIndex()
_MARGIN, _GAP = 4, 8
_SMALL = 0.85
_CHART_SHARE, _LEAST_CHART_SHARE = 0.46, 0.25
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ACTIVATING = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space


class _Lines(QAbstractListModel):
    lines: tuple[Line, ...] = ()
    sections: tuple[Section | None, ...] = ()
    """Of each line."""

    def show(self, sheet: Sheet | None) -> None:
        found: list[tuple[Line, Section | None]] = []
        for section in sheet.sections if sheet else ():
            if section.title:
                found.append((section, section))
            found += [(row, section) for row in section.rows]
        if sheet and sheet.note:
            found.append((sheet.note, None))
        self.beginResetModel()
        self.lines, self.sections = tuple(each[0] for each in found), tuple(each[1] for each in found)
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_row = index.isValid() and isinstance(self.lines[index.row()], Row)
        return Qt.ItemFlag.ItemIsEnabled if is_row else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        line, section = self.lines[index.row()], self.sections[index.row()]
        if not isinstance(line, Row) or section is None:
            return (
                (section.title if section else line)
                if role in (Role.DisplayRole, Role.AccessibleTextRole)
                else None
            )
        if role == Role.AccessibleTextRole:
            unit = "" if section.unit == WHOLE_GRAPH else section.unit
            return ", ".join(
                filter(None, (section.title, line.lead, line.text, f"{unit} {line.figure}".strip()))
            )
        if role == Role.ToolTipRole:
            return plain_tooltip(line.detail)
        return {Role.DisplayRole: line.text, Role.AccessibleDescriptionRole: line.detail}.get(Role(role))


class _Columns(NamedTuple):
    """Widths, from left to right."""

    lead: int
    swatch: int
    text: int
    chart: int
    figure: int


class _LinePainter(QStyledItemDelegate):
    def __init__(self, view: ProfileRows, look: Look) -> None:
        super().__init__(view)
        self._view, self._look = view, look
        self.styles = Styles()
        self.shape_of: Callable[[int], float | None] = lambda _: None
        self.community: int | None = None
        self.widest: dict[tuple[str, ...], int] = {}

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        line, metrics = self._view.rows.lines[index.row()], self._view.fontMetrics()
        padding = round(0.4 * metrics.height())
        if isinstance(line, Row):
            columns = self._columns(index)
            height = max(
                _height(metrics, line.text, columns.text), _height(metrics, line.figure, columns.figure)
            )
            if line.chart is not None and not isinstance(line.chart, Bar):
                height = round(2.6 * metrics.height())
        elif isinstance(line, Section):
            height = (
                _height(QFontMetrics(self._small(bold=True)), line.title, self._title_room(line)) + padding
            )
        else:
            height = _height(QFontMetrics(self._small()), line, self._room) + padding
        return QSize(1, height + padding)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        line, theme = self._view.rows.lines[index.row()], self._look.theme
        box = QRect(_MARGIN, option.rect.top(), self._room, option.rect.height())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if isinstance(line, Row):
            has_focus = bool(option.state & QStyle.StateFlag.State_HasFocus)
            is_marked = has_focus or line.is_current
            if is_marked or option.state & QStyle.StateFlag.State_MouseOver:
                painter.setPen(qcolour(theme.accent, has_focus))
                painter.setBrush(
                    qcolour(mixed(theme.control, theme.accent, 0.15) if is_marked else theme.band)
                )
                painter.drawRoundedRect(QRectF(box).adjusted(0.5 - _MARGIN, 0.5, _MARGIN - 0.5, -0.5), 4, 4)
            self._paint_row(painter, box, line, self._columns(index))
        else:
            box.setTop(box.top() + round(0.4 * self._view.fontMetrics().height()))
            painter.setPen(qcolour(theme.muted))
            if isinstance(line, Section):
                self._paint_heading(painter, box, line)
            else:
                painter.setFont(self._small())
                _write(painter, box, line, _LEFT)
        painter.restore()

    def _paint_heading(self, painter: QPainter, box: QRect, section: Section) -> None:
        is_key = section.unit == WHOLE_GRAPH
        painter.setFont(self._small(bold=not is_key))
        painter.drawText(box, _RIGHT, section.unit)
        if is_key:
            x = box.right() - painter.fontMetrics().horizontalAdvance(section.unit) - _GAP
            half = painter.fontMetrics().ascent() // 2
            painter.fillRect(x, box.center().y() - half + 1, 2, 2 * half, qcolour(self._look.theme.text))
        painter.setFont(self._small(bold=True))
        _write(
            painter,
            QRect(box.topLeft(), QSize(self._title_room(section), box.height())),
            section.title,
            _LEFT,
        )

    def _paint_row(self, painter: QPainter, box: QRect, row: Row, columns: _Columns) -> None:
        theme, line = self._look.theme, self._view.fontMetrics().height()

        def cell(left: int, width: int) -> QRect:
            return QRect(box.left() + columns.lead + left, box.top(), width, box.height())

        if row.community is not None:
            icon = swatch(
                self.styles.colour(row.community), min(row.community, 9), self.shape_of(row.community)
            )
            icon.paint(painter, cell(-1, line))
        painter.setFont(self._view.font())
        painter.setPen(qcolour(theme.muted))
        _write(painter, cell(-columns.lead, columns.lead), row.lead, _LEFT)
        painter.setPen(qcolour(theme.muted if row.is_field else theme.text))
        _write(painter, cell(columns.swatch, columns.text), row.text, _LEFT)
        painter.setPen(qcolour(theme.text))
        _write(painter, cell(box.width() - columns.lead - columns.figure, columns.figure), row.figure, _RIGHT)
        chart = QRectF(cell(columns.text + _GAP, columns.chart))
        colour = theme.accent if self.community is None else self.styles.colour(self.community)
        if isinstance(row.chart, Bar):
            chart.adjust(0, (chart.height() - 1.4 * line) / 2, 0, (1.4 * line - chart.height()) / 2)
            paint_bar(painter, chart, row.chart, colour, theme)
        elif row.chart is not None:
            painter.setFont(self._small())
            paint_histogram(painter, chart, row.chart, colour, theme)

    @property
    def _room(self) -> int:
        return self._view.viewport().width() - 2 * _MARGIN

    def _columns(self, index: Index) -> _Columns:
        row, section = self._view.rows.lines[index.row()], self._view.rows.sections[index.row()]
        assert isinstance(row, Row)
        assert section is not None
        metrics, room = self._view.fontMetrics(), self._room
        if row.chart is not None:
            # Charts line up within a section, and give way to long names.
            figure = self._widest("100%", *(each.figure for each in section.rows))
            spare = room - figure - 2 * _GAP
            wanted = spare - self._widest(*(each.text for each in section.rows))
            chart = round(max(min(wanted, _CHART_SHARE * room), _LEAST_CHART_SHARE * room))
            return _Columns(0, 0, spare - chart, chart, figure)
        icon = 0 if row.community is None else metrics.height() + _MARGIN
        lead = self._widest(*(each.lead for each in section.rows)) + _GAP if row.lead else 0
        spare = room - lead - icon - _GAP
        figure = min(_width(metrics, row.figure), max(spare - _width(metrics, row.text), 3 * spare // 5))
        return _Columns(lead, icon, spare - figure, 0, figure)

    def _widest(self, *texts: str) -> int:
        if texts not in self.widest:
            self.widest[texts] = max(_width(self._view.fontMetrics(), text) for text in texts)
        return self.widest[texts]

    def _title_room(self, section: Section) -> int:
        return self._room - _width(QFontMetrics(self._small(bold=True)), section.unit) - 2 * _GAP

    def _small(self, *, bold: bool = False) -> QFont:
        font = self._view.font()
        font.setPixelSize(round(_SMALL * self._view.fontInfo().pixelSize()))
        if bold:
            font.setWeight(QFont.Weight.DemiBold)
            font.setCapitalization(QFont.Capitalization.AllUppercase)
            font.setLetterSpacing(QFont.SpacingType.PercentageSpacing, 103)
        return font


class ProfileRows(QListView):
    """Up and Down go through the rows, Enter chooses one, and Backspace goes back."""

    chosen = Signal(object)
    """Carries the row."""
    back_requested = Signal()

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.rows, self._painter = _Lines(self), _LinePainter(self, look)
        self.can_go_back = False
        self._sheet: Sheet | None = None
        self.setObjectName("profile-rows")
        self.setModel(self.rows)
        self.setItemDelegate(self._painter)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setWordWrap(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would shift the figures from one node to the next.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().rangeChanged.connect(
            lambda _, most: self.verticalScrollBar().setEnabled(most > 0)
        )
        self.verticalScrollBar().setEnabled(False)
        self.clicked.connect(self._choose)

    def show_sheet(
        self, sheet: Sheet | None, styles: Styles, shape_of: Callable[[int], float | None]
    ) -> None:
        self._painter.shape_of, self._painter.widest = shape_of, {}
        self._painter.styles, self._painter.community = styles, sheet.community if sheet else None
        self.viewport().update()
        if sheet == self._sheet:
            return
        is_same = sheet is not None and self._sheet is not None and sheet.title == self._sheet.title
        scrolled, current = (
            (self.verticalScrollBar().value(), self.currentIndex().row()) if is_same else (0, -1)
        )
        self._sheet = sheet
        self.rows.show(sheet)
        self.setAccessibleName(f"Profile of {sheet.title}" if sheet else "Profile")
        self.doItemsLayout()
        if self.hasFocus():
            rows = [at for at, line in enumerate(self.rows.lines) if isinstance(line, Row)]
            self.setCurrentIndex(self.rows.index(min(rows, key=lambda at: abs(at - current), default=-1)))
        self.verticalScrollBar().setSingleStep(self.fontMetrics().height())
        self.verticalScrollBar().setValue(scrolled)
        for at, line in enumerate(self.rows.lines):
            if isinstance(line, Row) and line.is_current:
                self.scrollTo(self.rows.index(at))

    def keyboardSearch(self, search: str) -> None:
        """Letters are the window's shortcuts."""

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and self._is_own(event)
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._is_own(event):
            super().keyPressEvent(event)
        elif event.key() in _ACTIVATING:
            self._choose(self.currentIndex())
        else:
            self.back_requested.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_row = self.rows.flags(self.indexAt(event.position().toPoint())) & Qt.ItemFlag.ItemIsEnabled
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_row else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def _is_own(self, event: QKeyEvent) -> bool:
        return event.key() in _ACTIVATING or (event.key() == Qt.Key.Key_Backspace and self.can_go_back)

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid() and isinstance(line := self.rows.lines[index.row()], Row):
            self.chosen.emit(line)


def _width(metrics: QFontMetrics, text: str) -> int:
    return metrics.horizontalAdvance(text) + 1


def _wrapping(metrics: QFontMetrics, text: str, width: int) -> int:
    """Between words, unless one is too long by itself."""
    if _width(metrics, text) <= width:
        return Qt.TextFlag.TextSingleLine
    fits = all(_width(metrics, word) <= width for word in text.split())
    return Qt.TextFlag.TextWordWrap if fits else Qt.TextFlag.TextWrapAnywhere


def _height(metrics: QFontMetrics, text: str, width: int) -> int:
    if _width(metrics, text) <= width:
        return metrics.height()
    return metrics.boundingRect(QRect(0, 0, width, 0), _wrapping(metrics, text, width), text).height()


def _write(painter: QPainter, box: QRect, text: str, alignment: Qt.AlignmentFlag) -> None:
    painter.drawText(box, alignment | _wrapping(painter.fontMetrics(), text, box.width()), text)
