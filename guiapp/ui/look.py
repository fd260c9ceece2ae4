"""The window's theme: palette, style sheet and icons."""

import re
from dataclasses import asdict
from functools import cache, lru_cache
from string import Template

from PySide6.QtCore import QObject, QRectF, Qt, Signal
from PySide6.QtGui import QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from guiapp.drawing.labels import paint_text
from guiapp.drawing.palette import is_light
from guiapp.drawing.shapes import DISC, SQUARE, TRIANGLE, WEDGE, draw_shape
from guiapp.drawing.theme import DARK, LIGHT, THEMES, Theme, font, qcolour
from guiapp.runtime.resources import RESOURCES
from guiapp.ui.text_size import scaled, text_size

SYSTEM = "system"
_GOES_WITH_TEXT = re.compile(r"(?:(?<=font-size: )|(?<=min-height: ))\d+")
"""The style sheets give these at the usual size of text."""


class Look(QObject):
    """Styles one window and leaves the application alone, which may be someone else's."""

    changed = Signal()

    def __init__(self, window: QWidget, choice: str = SYSTEM) -> None:
        """Qt would keep parts of a style sheet that was replaced before the window first showed."""
        super().__init__(window)
        self._window = window
        self.choice = choice
        window.setAttribute(Qt.WidgetAttribute.WA_WindowPropagation)
        window.setWindowIcon(QIcon(str(RESOURCES / "icons" / "coterie.svg")))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        text_size.changed.connect(self._apply)
        self._apply()

    @property
    def theme(self) -> Theme:
        is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        return THEMES.get(self.choice, DARK if is_dark else LIGHT)

    def choose(self, choice: str) -> None:
        self.choice = choice
        self._apply()

    def icon(self, name: str, *, on_accent: bool = False) -> QIcon:
        return _icon(name, self.theme.on_accent if on_accent else self.theme.text)

    def _apply(self) -> None:
        # Replacing a style sheet restores the palette from before it, so the palette comes second.
        self._window.setStyleSheet(_style_sheet(self.theme))
        self._window.setPalette(_palette(self.theme))
        self.changed.emit()


def mixed(base: int, other: int, share: float) -> int:
    return sum(
        round((base >> at & 255) * (1 - share) + (other >> at & 255) * share) << at for at in (0, 8, 16)
    )


@lru_cache(512)
def swatch(colour: int, community: int = -1, shape: float | None = None) -> QIcon:
    """The first nine communities show the key that moves nodes to them."""
    pixmap, digits, face = QPixmap(56, 56), QRectF(0, 0, 56, 56), font(36, bold=True)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(qcolour(colour))
        if shape is None:
            painter.drawRoundedRect(QRectF(4, 4, 48, 48), 14, 14)
        else:
            # A triangle's middle is not that of its height.
            drop = 7 * ((shape == TRIANGLE) - (shape == WEDGE))
            half = 32 if drop else {DISC: 25, SQUARE: 23}.get(shape, 29)
            draw_shape(painter, 28, 28 + drop, half, shape)
            digits, face = digits.translated(0, drop), font(32 if shape <= SQUARE else 27, bold=True)
        if 0 <= community < 9:
            ink = DARK.canvas if is_light(colour) else LIGHT.canvas
            paint_text(painter, str(community + 1), digits, face, ink)
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon


@cache
def _icon(name: str, colour: int) -> QIcon:
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_text().replace("currentColor", f"#{colour:06x}")
    renderer, icon = QSvgRenderer(drawing.encode()), QIcon()
    for mode, opacity in ((QIcon.Mode.Normal, 1.0), (QIcon.Mode.Disabled, 0.32)):
        for size in (16, 24, 32, 48):
            pixmap = QPixmap(size, size)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setOpacity(opacity)
                renderer.render(painter)
            icon.addPixmap(pixmap, mode)
    return icon


def _style_sheet(theme: Theme) -> str:
    colours = {
        **{name: value for name, value in asdict(theme).items() if isinstance(value, int)},
        "tint": mixed(theme.control, theme.accent, 0.15),
        "faint": mixed(theme.muted, theme.panel, 0.48),
        "accent_hover": mixed(theme.accent, theme.on_accent, 0.16),
    }
    values = {name: f"#{colour:06x}" for name, colour in colours.items()}
    rules = "".join(path.read_text() for path in sorted(RESOURCES.glob("*.qss"), reverse=True))
    sheet = Template(_GOES_WITH_TEXT.sub(lambda found: str(scaled(int(found[0]))), rules))
    return sheet.safe_substitute(values, name=theme.name, icons=(RESOURCES / "icons").as_posix())


def _palette(theme: Theme) -> QPalette:
    palette, role = QPalette(qcolour(theme.control), qcolour(theme.panel)), QPalette.ColorRole
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText), theme.text),
        ((role.Base,), theme.control),
        ((role.AlternateBase,), theme.band),
        ((role.PlaceholderText,), theme.muted),
        ((role.Highlight, role.Accent, role.Link), theme.accent),
        ((role.HighlightedText,), theme.on_accent),
    ):
        for each in roles:
            palette.setColor(each, qcolour(colour))
    return palette
