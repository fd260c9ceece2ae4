"""Figures as PNG, SVG and PDF files."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from guiapp.drawing.figure import Figure
from guiapp.drawing.painting import Medium
from guiapp.drawing.paper import MM_PER_INCH, Paper
from guiapp.drawing.scene import Scene
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.files import replacing
from guiapp.runtime.work import Job, Progress

MOST_MEGAPIXELS = 400
# Viewers slow to a crawl on more shapes than this, so a denser layer is embedded as an image.
_MOST_VECTOR_SHAPES = 30_000


def check_image_path(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise CoterieError(f"Cannot write a figure to {path.name}. End the name with .png, .svg or .pdf.")


def export_figure(
    scene: Scene, resolution: float, path: Path, paper: Paper, layout_note: str = ""
) -> Job[None]:
    check_image_path(path)
    figure = Figure(scene, resolution, paper.logical, layout_note)
    megapixels = paper.pixels**2 * figure.height / figure.width / 1e6
    if megapixels > MOST_MEGAPIXELS:
        raise CoterieError(
            f"This figure would have {megapixels:,.0f} megapixels, and the limit is {MOST_MEGAPIXELS}. "
            "Lower the width or the dpi."
        )
    # Qt's vector writers do not report a full disk, so the file is made in memory and written by Python.
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    yield from _WRITERS[path.suffix.lower()](figure, paper, buffer)
    yield Progress(f"Writing {path.name}")
    with replacing(path) as temporary:
        temporary.write_bytes(buffer.data().data())


def _paint(figure: Figure, device: QPaintDevice, device_width: float, medium: Medium) -> Job[None]:
    with QPainter(device) as painter:
        painter.scale(device_width / figure.width, device_width / figure.width)
        yield from figure.paint(painter, medium)


def _write_png(figure: Figure, paper: Paper, buffer: QBuffer) -> Job[None]:
    ratio = paper.pixels / figure.width
    image = QImage(paper.pixels, round(figure.height * ratio), QImage.Format.Format_RGB32)
    yield from _paint(figure, image, paper.pixels, Medium(ratio))
    dots_per_metre = round(paper.pixels / paper.inches / MM_PER_INCH * 1000)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    writer = QImageWriter(buffer, b"png")
    writer.setCompression(30)
    if not writer.write(image):
        raise CoterieError(f"The picture could not be made: {writer.errorString()}")


def _write_svg(figure: Figure, paper: Paper, buffer: QBuffer) -> Job[None]:
    generator = QSvgGenerator()
    generator.setOutputDevice(buffer)
    # The size is in whole dots, so fine dots give an exact width in millimetres.
    generator.setResolution(2540)
    dots = paper.inches * generator.resolution()
    generator.setSize(QSize(round(dots), round(dots * figure.height / figure.width)))
    generator.setViewBox(QRectF(0, 0, figure.width, figure.height))
    generator.setTitle(figure.title or "Communities")
    generator.setDescription(figure.headline)
    yield from _paint(figure, generator, figure.width, _vector_medium(figure, paper))


def _write_pdf(figure: Figure, paper: Paper, buffer: QBuffer) -> Job[None]:
    writer = QPdfWriter(buffer)
    writer.setTitle(figure.title)
    writer.setCreator("Coterie")
    size = QSizeF(paper.inches, paper.inches * figure.height / figure.width)
    writer.setPageSize(QPageSize(size, QPageSize.Unit.Inch, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    yield from _paint(figure, writer, writer.width(), _vector_medium(figure, paper))


def _vector_medium(figure: Figure, paper: Paper) -> Medium:
    return Medium(paper.pixels / figure.width, _MOST_VECTOR_SHAPES)


_WRITERS: dict[str, Callable[[Figure, Paper, QBuffer], Job[None]]] = {
    ".png": _write_png,
    ".svg": _write_svg,
    ".pdf": _write_pdf,
}
