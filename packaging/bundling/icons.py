"""The application's icon, in the format that this system wants."""

import sys
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from guiapp.drawing.application import application

_FORMATS = {"darwin": (".icns", 1024), "win32": (".ico", 256)}


def draw(drawing: Path, folder: Path, system: str = sys.platform) -> Path:
    application(offscreen=True)
    extension, side = _FORMATS.get(system, (".png", 256))
    image = QImage(side, side, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(drawing)).render(painter)
    path = folder / f"coterie{extension}"
    Image.frombytes("RGBA", (side, side), bytes(image.constBits())).save(path)
    return path
