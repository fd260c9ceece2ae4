"""Large images in a PDF. Qt would hold the GIL while it compressed them, and so stop the window.

It gets a stand-in for each, and an incremental update (ISO 32000-1, 7.5.6) puts the image in its place.
"""

import re
import zlib
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtGui import QImage, QPaintDevice, QPainter

from guiapp.runtime.work import on_all_cores

_LARGE_PIXELS, _ROWS_AT_A_TIME = 250_000, 128
_STAND_IN_WIDTH = 30_000
"""Plus its index, and one pixel high, which no real image is."""
_IMAGE = b"/Type /XObject\n/Subtype /Image\n/Width %d\n/Height %d\n"


class _Compressed(NamedTuple):
    width: int
    height: int
    colours: bytes
    alphas: bytes

    @classmethod
    def of(cls, image: QImage) -> _Compressed:
        width, height = image.width(), image.height()
        pixels = np.empty((height, width, 4), np.uint8)
        for top in range(0, height, _ROWS_AT_A_TIME):
            band = image.copy(0, top, width, rows := min(_ROWS_AT_A_TIME, height - top))
            band.convertTo(QImage.Format.Format_RGBA8888)
            pixels[top : top + rows] = np.frombuffer(band.constBits(), np.uint8).reshape(rows, width, 4)
        planes = pixels[..., :3], pixels[..., 3]
        return cls(width, height, *on_all_cores(lambda each: zlib.compress(each.copy().data), planes))

    def as_object(self, number: int, entries: bytes, samples: bytes) -> bytes:
        entries = _IMAGE % (self.width, self.height) + b"/BitsPerComponent 8\n" + entries
        form = b"%d 0 obj\n<<\n%b\n/Length %d\n/Filter /FlateDecode\n>>\nstream\n%b\nendstream\nendobj\n"
        return form % (number, entries, len(samples), samples)


class PdfPainter(QPainter):
    def __init__(self, device: QPaintDevice) -> None:
        super().__init__(device)
        self._images: list[_Compressed] = []

    def drawImage(self, *arguments: Any) -> None:
        match arguments:
            case (area, QImage() as image) if image.width() * image.height() > _LARGE_PIXELS:
                stand_in = QImage(_STAND_IN_WIDTH + len(self._images), 1, QImage.Format.Format_RGB32)
                stand_in.fill(0)
                self._images.append(_Compressed.of(image))
                super().drawImage(area, stand_in)
            case _:
                super().drawImage(*arguments)

    def with_images(self, pdf: bytes) -> bytes:
        """`pdf` is what Qt wrote of this painter's work."""
        if not self._images:
            return pdf
        trailer = pdf[pdf.rindex(b"trailer") :]
        ((unused, entries, previous),) = re.findall(rb"(?s)/Size (\d+)(.*)>>\s*startxref\s*(\d+)", trailer)
        objects, mask = {}, int(unused)
        for width, image in enumerate(self._images, _STAND_IN_WIDTH):
            before = pdf[: pdf.index(b" 0 obj\n<<\n" + _IMAGE % (width, 1))]
            number = int(before[before.rindex(b"\n") :])
            objects[number] = image.as_object(
                number, b"/ColorSpace /DeviceRGB\n/SMask %d 0 R" % mask, image.colours
            )
            objects[mask] = image.as_object(mask, b"/ColorSpace /DeviceGray", image.alphas)
            mask += 1
        whole, table = bytearray(pdf), b"xref\n0 1\n0000000000 65535 f \n"
        for number in sorted(objects):
            table += b"%d 1\n%010d 00000 n \n" % (number, len(whole))
            whole += objects[number]
        ending = b"trailer\n<<\n/Size %d%b/Prev %b\n>>\nstartxref\n%d\n%%%%EOF\n"
        return b"".join([whole, table, ending % (mask, entries, previous, len(whole))])
