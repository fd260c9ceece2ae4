"""A student's result as a PDF: one page, unless the answer is too long to be read on one."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QImage,
    QPageSize,
    QPdfWriter,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)

from guiapp.drawing.export import image_of
from guiapp.drawing.figure import Figure, FigureOptions
from guiapp.drawing.paper import Paper
from guiapp.drawing.theme import LIGHT, font, qcolour
from guiapp.model.state import Snapshot
from guiapp.pictures.figures import subject_of
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.files import replacing
from guiapp.runtime.work import Job, Progress

_A4, _MARGIN = QSizeF(794, 1123), 60
"""At 96 pixels to the inch."""
_SIZES = ((14, 440), (13, 360), (12, 280), (11, 220), (10, 180))
"""The height of the text and of the picture, in the order in which they are tried."""
_PICTURE = "picture"


@dataclass(frozen=True)
class ResultSheet:
    title: str
    student: str
    task: str
    colouring: Snapshot
    facts: Sequence[tuple[str, str]]
    question: str
    answer: str


def export_result(result: ResultSheet, path: Path) -> Job[None]:
    if path.suffix.lower() != ".pdf":
        raise CoterieError(f"Cannot write a result to {path.name}. End the name with .pdf.")
    subject = yield from subject_of(result.colouring, LIGHT)
    options = FigureOptions(title="", caption=False, legend=False)
    picture = yield from image_of(Figure(subject, Paper.of("178mm", height="116mm"), options).sheet)
    yield Progress(f"Writing {path.name}")
    layouts = (_laid_out(result, picture, *sizes) for sizes in _SIZES)
    pages = next((each for each in layouts if each.pageCount() == 1), None)
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(result.title)
    writer.setCreator("Coterie")
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    (pages or _laid_out(result, picture, *_SIZES[1])).print_(writer)
    with replacing(path) as temporary:
        temporary.write_bytes(buffer.data().data())


def _laid_out(result: ResultSheet, picture: QImage, size: int, picture_height: int) -> QTextDocument:
    pages = QTextDocument()
    pages.setUseDesignMetrics(True)
    pages.setDocumentMargin(_MARGIN)
    pages.setPageSize(_A4)
    pages.addResource(QTextDocument.ResourceType.ImageResource, QUrl(_PICTURE), picture)
    cursor = QTextCursor(pages)

    def write(text: str, height: int = size, *, bold: bool = False) -> None:
        style = QTextCharFormat()
        style.setFont(font(height, bold=bold))
        style.setForeground(qcolour(LIGHT.text))
        cursor.insertText(text.replace("\n", "\N{LINE SEPARATOR}"), style)

    def begin(gap: float, alignment: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft) -> None:
        block = QTextBlockFormat()
        block.setTopMargin(gap * size)
        block.setAlignment(alignment)
        cursor.insertBlock(block)

    def section(heading: str, text: str) -> None:
        if text:
            begin(1)
            write(heading, bold=True)
            begin(0.2)
            write(text)

    write(result.title, 22, bold=True)
    begin(0.3)
    write(result.student, 16)
    section("Task", result.task)
    begin(0.6, Qt.AlignmentFlag.AlignHCenter)
    image = QTextImageFormat()
    image.setName(_PICTURE)
    image.setHeight(picture_height)
    image.setWidth(picture_height * picture.width() / picture.height() - 2)
    cursor.insertImage(image)
    for name, value in result.facts:
        begin(0.3)
        write(f"{name}: ", bold=True)
        write(value)
    section("Question", result.question)
    section("Answer" if result.question else "Notes", result.answer or (result.question and "None given."))
    return pages
