"""Figures and plots as images, and as PNG, SVG and PDF files."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from guiapp.drawing.painter import Medium
from guiapp.drawing.paper import MM_PER_INCH, Paper
from guiapp.drawing.theme import qcolour
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.files import replacing
from guiapp.runtime.work import Job, Progress
lazy from guiapp.drawing.pdf_images import PdfPainter
lazy from guiapp.drawing.recording import Recorded, Recording
lazy from guiapp.drawing.svg_groups import SvgGroups

MOST_MEGAPIXELS = 400
# Viewers slow to a crawl on more shapes than this, so a denser layer is embedded as an image.
MOST_VECTOR_SHAPES = 30_000
_MOST_PAINTED_SHAPES = 8000


@dataclass(frozen=True)
class Sheet:
    """Something to export, laid out in the paper's logical pixels."""

    paper: Paper
    height: float
    paint: Callable[[QPainter, Medium], Job[None]]
    background: int | None
    """None is transparent."""
    title: str
    description: str
    community_name: Callable[[int], str] = str

    @property
    def aspect(self) -> float:
        return self.height / self.paper.logical

    @property
    def pixels(self) -> QSize:
        return QSize(self.paper.pixels, round(self.paper.pixels * self.aspect))

    def check_size(self) -> None:
        if (megapixels := self.paper.pixels**2 * self.aspect / 1e6) > MOST_MEGAPIXELS:
            raise CoterieError(
                f"This figure would have {megapixels:,.0f} megapixels, and the limit is {MOST_MEGAPIXELS}. "
                "Lower the width or the dpi."
            )


def check_image_path(path: Path) -> None:
    if path.suffix.lower() not in _ENCODERS:
        raise CoterieError(f"Cannot write a figure to {path.name}. End the name with .png, .svg or .pdf.")


def export_sheet(sheet: Sheet, path: Path) -> Job[None]:
    check_image_path(path)
    sheet.check_size()
    # Qt's vector writers do not report a full disk, so the file is made in memory and written by Python.
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    contents = yield from _ENCODERS[path.suffix.lower()](sheet, buffer)
    yield Progress(f"Writing {path.name}")
    with replacing(path) as temporary:
        temporary.write_bytes(contents)


def image_of(sheet: Sheet, width: int | None = None) -> Job[QImage]:
    """At the paper's size, unless another width is given."""
    sheet.check_size()
    width, formats = width or sheet.paper.pixels, QImage.Format
    kind = formats.Format_ARGB32_Premultiplied if sheet.background is None else formats.Format_RGB32
    image = QImage(width, max(round(width * sheet.aspect), 1), kind)
    if image.isNull():
        raise CoterieError("There is not enough memory for this picture. Lower the width or the dpi.")
    image.fill(Qt.GlobalColor.transparent)
    yield from _paint(
        sheet, QPainter(image), width, Medium(width / sheet.paper.logical, _MOST_PAINTED_SHAPES)
    )
    dots_per_metre = round(width / sheet.paper.inches / MM_PER_INCH * 1000)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    return image


def recording_of(sheet: Sheet) -> Job[Recorded]:
    """In logical pixels."""
    sheet.check_size()
    paper = sheet.paper
    device = Recording(paper.logical, round(sheet.height))
    yield from _paint(
        sheet, QPainter(device), paper.logical, Medium(paper.pixels / paper.logical, _MOST_PAINTED_SHAPES)
    )
    return Recorded(device.marks, paper.logical, sheet.height)


def _paint(sheet: Sheet, painter: QPainter, device_width: float, medium: Medium) -> Job[None]:
    width = sheet.paper.logical
    with painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.LosslessImageRendering)
        painter.scale(device_width / width, device_width / width)
        if sheet.background is not None:
            painter.fillRect(QRectF(-4, -4, width + 8, sheet.height + 8), qcolour(sheet.background))
        yield from sheet.paint(painter, medium)


def _as_png(sheet: Sheet, buffer: QBuffer) -> Job[bytes]:
    writer = QImageWriter(buffer, b"png")
    writer.setCompression(30)
    if not writer.write((yield from image_of(sheet))):
        raise CoterieError(f"The picture could not be made: {writer.errorString()}")
    return bytes(buffer.data().data())


def _as_svg(sheet: Sheet, buffer: QBuffer) -> Job[bytes]:
    paper, groups = sheet.paper, SvgGroups()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    # The size is in whole dots, so fine dots give an exact width in millimetres.
    generator.setResolution(2540)
    dots = paper.inches * generator.resolution()
    generator.setSize(QSize(round(dots), round(dots * sheet.aspect)))
    generator.setViewBox(QRectF(0, 0, paper.logical, sheet.height))
    generator.setTitle(sheet.title)
    generator.setDescription(sheet.description)
    medium = Medium(paper.pixels / paper.logical, MOST_VECTOR_SHAPES, begin_group=groups.begin)
    yield from _paint(sheet, QPainter(generator), paper.logical, medium)
    yield Progress("Grouping the shapes")
    return groups.grouped(bytes(buffer.data().data()), sheet.community_name)


def _as_pdf(sheet: Sheet, buffer: QBuffer) -> Job[bytes]:
    paper, writer = sheet.paper, QPdfWriter(buffer)
    writer.setTitle(sheet.title)
    writer.setCreator("Coterie")
    size = QSizeF(paper.inches, paper.inches * sheet.aspect)
    writer.setPageSize(QPageSize(size, QPageSize.Unit.Inch, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    painter = PdfPainter(writer)
    yield from _paint(
        sheet, painter, writer.width(), Medium(paper.pixels / paper.logical, MOST_VECTOR_SHAPES)
    )
    return painter.with_images(bytes(buffer.data().data()))


_ENCODERS: dict[str, Callable[[Sheet, QBuffer], Job[bytes]]] = {
    ".png": _as_png,
    ".svg": _as_svg,
    ".pdf": _as_pdf,
}
