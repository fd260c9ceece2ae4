"""The largest communities against one attribute: a shaded table, bars of leading values, or box plots."""

import math
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QPainter

from guiapp.drawing.labels import paint_text
from guiapp.drawing.palette import is_light
from guiapp.drawing.theme import DARK, LIGHT, qcolour
from guiapp.drawing.wrapping import wrapped
from guiapp.graph.attributes import number_text
from guiapp.model.attribute_report import AttributeReport
from guiapp.runtime.text import counted, one_line, percent
from guiapp.ui.look import mixed
from guiapp.ui.plots import Plot, fitted
from guiapp.ui.text_size import scaled, scaled_font
from guiapp.ui.widgets import plain_tooltip

_NARROWEST_COLUMN, _ROOMY_COLUMN, _NARROWEST_BAR = 40, 60, 2
_NAME_SHARE, _HEADING_ROWS, _LONG_NAME = 0.42, 1.6, 110
_MOST_COLUMNS_ON_PAPER, _CHART_ON_PAPER = 8, 320


class CrossPlot(Plot):
    title = "The communities against an attribute"
    file_stem = "attribute"
    picked = Signal(object)
    content: AttributeReport

    def height_for(self, report: AttributeReport) -> int:
        """With room for two lines in each row, if a name needs them."""
        metrics = QFontMetricsF(scaled_font(11))
        longest = max(map(metrics.horizontalAdvance, report.row_names(report.brief)))
        lines = 2.1 if longest > scaled(_LONG_NAME) else 1.5
        return round((len(report.brief.sizes) + _HEADING_ROWS) * lines * metrics.height())

    def width_on_paper(self) -> float:
        table, metrics = self.content.brief, QFontMetricsF(scaled_font(11))
        chart = _CHART_ON_PAPER
        if table.columns is not None and len(table.headings) <= _MOST_COLUMNS_ON_PAPER:
            widest = max((metrics.horizontalAdvance(one_line(each)) for each in table.headings), default=0)
            chart = max(chart, len(table.headings) * math.ceil(max(widest + 8, _NARROWEST_COLUMN + 1)))
        return self._names_width(metrics) + 2.2 * metrics.height() + chart

    def draw(self) -> None:
        self.hideAxis("left")
        self.hideAxis("bottom")

    def annotate(self, painter: QPainter) -> None:
        table, theme = self.content.brief, self.theme
        for row, name in enumerate(self.content.row_names(table)):
            box = self.row_box(row)
            dot = 0.2 * box.height()
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(qcolour(self._colour(row)))
            painter.drawEllipse(QPointF(dot + 1, box.center().y()), dot, dot)
            label = QRectF(3.2 * dot, box.top(), box.left() - 3.2 * dot - 5, box.height())
            ink = theme.text if row < len(table.rows.groups) else theme.muted
            self._paint_name(painter, name, label, ink)
        corner = self.row_box(-1)
        corner.setCoords(0, corner.top(), corner.left() - 5, corner.bottom())
        paint_text(
            painter,
            fitted(one_line(table.attribute.name), corner.width()),
            corner,
            scaled_font(11),
            theme.muted,
            0,
        )
        if table.columns is None:
            self._paint_numbers(painter)
        else:
            self._paint_counts(painter)

    def row_box(self, row: int) -> QRectF:
        """Beside its name. Row −1 holds the headings."""
        table, metrics = self.content.brief, QFontMetricsF(scaled_font(11))
        height = min(self.height() / (len(table.sizes) + _HEADING_ROWS), 2.2 * metrics.height())
        left = self._names_width(metrics) + height
        if not self._on_paper:
            # A table of few columns can spare the names more room.
            spare = 0 if table.columns is None else self.width() - len(table.headings) * scaled(_ROOMY_COLUMN)
            left = min(left, max(_NAME_SHARE * self.width(), spare))
        return QRectF(left, (row + _HEADING_ROWS) * height, self.width() - left - 1, height)

    def cells(self, row: int) -> Iterator[tuple[int, QRectF]]:
        """With too many values for columns, a row is a bar of its own values, the commonest first."""
        table, box = self.content.brief, self.row_box(row).adjusted(0, 1, 0, -1)
        counts, left = table.cells[row], box.left()
        is_grid = self._is_grid()
        for column in range(len(counts)) if is_grid else np.argsort(-counts, kind="stable").tolist():
            width = box.width() * (
                1 / len(counts) if is_grid else counts[column] / max(table.present[row], 1)
            )
            if width < _NARROWEST_BAR:
                return
            yield column, QRectF(left, box.top(), width - 1, box.height())
            left += width

    def hover(self, point: QPointF | None) -> None:
        place = None if point is None else self._place_at(point)
        shape = Qt.CursorShape.ArrowCursor if place is None else Qt.CursorShape.PointingHandCursor
        self.viewport().setCursor(shape)
        self.setToolTip("" if place is None else plain_tooltip(self._describe(*place)))

    def pick(self, point: QPointF) -> None:
        if place := self._place_at(point):
            self.picked.emit(self.content.brief.nodes(*place))

    def _paint_name(self, painter: QPainter, name: str, box: QRectF, ink: int) -> None:
        face, lines = scaled_font(11), [name]
        height = 0.92 * QFontMetricsF(face).height()
        if fitted(name, box.width()) != name and box.height() >= 2 * height:
            first = wrapped(name, face, box.width())[0]
            lines = [first, name.removeprefix(first).strip()]
        for at, line in enumerate(lines):
            shifted = box.translated(0, (at - (len(lines) - 1) / 2) * height)
            paint_text(painter, fitted(line, box.width()), shifted, face, ink, 0)

    def _names_width(self, metrics: QFontMetricsF) -> float:
        table = self.content.brief
        names = [one_line(table.attribute.name), *self.content.row_names(table)]
        return max(map(metrics.horizontalAdvance, names))

    def _is_grid(self) -> bool:
        columns = len(self.content.brief.headings)
        if self._on_paper:
            return columns <= _MOST_COLUMNS_ON_PAPER
        return columns * scaled(_NARROWEST_COLUMN) <= self.row_box(0).width()

    def _colour(self, row: int) -> int:
        groups = self.content.brief.rows.groups
        return self.content.styles.colour(int(groups[row])) if row < len(groups) else self.theme.edge

    def _paint_counts(self, painter: QPainter) -> None:
        table, theme, is_grid = self.content.brief, self.theme, self._is_grid()
        heading, metrics = self.row_box(-1), QFontMetricsF(scaled_font(11))
        if is_grid:
            titles = list(map(one_line, table.headings))
            # Headings that are too long for their columns take turns on two lines.
            lines = 1 + (
                max(map(metrics.horizontalAdvance, titles), default=0) * len(titles) > heading.width()
            )
            for column, box in self.cells(0):
                box.moveTop(heading.top() - column % lines * 0.65 * heading.height())
                text = fitted(titles[column], lines * box.width() - 2)
                box.translate(
                    min(heading.right() - box.center().x() - metrics.horizontalAdvance(text) / 2, 0), 0
                )
                paint_text(painter, text, box, scaled_font(11), theme.muted)
        else:
            paint_text(painter, "Commonest values", heading, scaled_font(11), theme.muted, 0)
        for row, present in enumerate(table.present.tolist()):
            if not is_grid:
                painter.fillRect(self.row_box(row).adjusted(0, 1, -1, -1), qcolour(theme.band))
            for column, box in self.cells(row):
                count, value = int(table.cells[row, column]), one_line(table.headings[column])
                share = count / max(present, 1)
                shade = mixed(theme.canvas, self._colour(row), share if is_grid else 0.25 + 0.75 * share)
                painter.fillRect(box, qcolour(shade))
                ink = theme.muted if count == 0 else LIGHT.text if is_light(shade) else DARK.text
                choices = [f"{count:,}"] if is_grid else [f"{value} · {percent(share)}", value]
                fitting = (each for each in choices if metrics.horizontalAdvance(each) < box.width() - 2)
                may_cut = not self._on_paper and box.width() > scaled(_NARROWEST_COLUMN)
                short = fitted(value, box.width() - 4) if may_cut else ""
                paint_text(
                    painter, next(fitting, choices[0] if is_grid else short), box, scaled_font(11), ink
                )

    def _paint_numbers(self, painter: QPainter) -> None:
        table, theme, face = self.content.brief, self.theme, scaled_font(11)
        if not table.present[-1]:
            return
        # A few extreme values must not squeeze every box into a line, so a whisker may run off the scale.
        lowest, highest = np.nanmin(table.cells[:, 1]), np.nanmax(table.cells[:, 3])
        reach = 1.5 * (highest - lowest) or np.inf
        least, _, overall, _, greatest = table.cells[-1].tolist()
        low, high = max(least, lowest - reach), min(greatest, highest + reach)
        medians = ["–" if np.isnan(each) else number_text(each) for each in table.cells[:, 2]]
        room = max(map(QFontMetricsF(face).horizontalAdvance, ["Median", *medians])) + 10
        heading = self.row_box(-1)
        scale = heading.adjusted(0, 0, -room, 0)
        paint_text(painter, "Median", heading, face, theme.muted, 1)
        for align, (end, is_cut) in enumerate(((low, low > least), (high, high < greatest))):
            text = f"{'≤≥'[align] if is_cut else ''}{number_text(end)}"
            paint_text(painter, text, scale, face, theme.muted, align)
        xs = np.interp(table.cells, [low, high], [scale.left(), scale.right()])
        middle = np.interp(overall, [low, high], [scale.left(), scale.right()])
        ends = QPointF(middle, heading.bottom()), QPointF(middle, self.row_box(len(xs) - 1).bottom())
        self.trace(painter, ends, theme.edge, 1, dashed=True)
        for row, (first, lower, median, upper, last) in enumerate(xs.tolist()):
            box, colour = self.row_box(row), self._colour(row)
            is_telling = table.most_telling is not None and table.most_telling[0] == row
            paint_text(painter, medians[row], box, scaled_font(11, bold=is_telling), theme.text, 1)
            if table.present[row]:
                y, half = box.center().y(), 0.27 * box.height()
                self.trace(painter, (QPointF(first, y), QPointF(last, y)), colour, 1.2)
                painter.fillRect(QRectF(lower, y - half, upper - lower, 2 * half), qcolour(colour))
                self.trace(
                    painter, (QPointF(median, y + side * 1.3 * half) for side in (-1, 1)), theme.text, 2
                )

    def _place_at(self, point: QPointF) -> tuple[int, int | None] | None:
        table = self.content.brief
        row = math.floor(point.y() / self.row_box(0).height() - _HEADING_ROWS)
        if not 0 <= row < len(table.sizes):
            return None
        cells = () if table.columns is None else self.cells(row)
        return row, next(
            (column for column, box in cells if box.left() <= point.x() <= box.right() + 1), None
        )

    def _describe(self, row: int, column: int | None) -> str:
        table = self.content.brief
        name, present = self.content.row_names(table)[row], int(table.present[row])
        if column is not None:
            count = int(table.cells[row, column])
            share = count / max(present, 1)
            return f"{name}: {count:,} of {present:,} are {table.headings[column]} ({percent(share)})"
        text = f"{name}: {counted(present, 'node')} with a value"
        if table.columns is None and present:
            least, lower, _, upper, greatest = map(number_text, table.cells[row].tolist())
            text += f", from {least} to {greatest}. The middle half lie from {lower} to {upper}."
        return text
