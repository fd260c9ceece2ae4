"""The light and the dark look, shared by the window and the figures."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtGui import QColor, QFont, QGuiApplication

from guiapp.runtime.errors import CoterieError


@dataclass(frozen=True)
class Theme:
    name: str
    canvas: int
    panel: int
    band: int
    control: int
    border: int
    text: int
    muted: int
    edge: int
    accent: int
    on_accent: int
    gain: int
    loss: int


LIGHT = Theme(
    name="light",
    canvas=0xFFFFFF,
    panel=0xF6F7F9,
    band=0xEBEEF3,
    control=0xFFFFFF,
    border=0xDADEE5,
    text=0x1B1F27,
    muted=0x5F6879,
    edge=0x8E96A5,
    accent=0x1F5FD6,
    on_accent=0xFFFFFF,
    gain=0x157A41,
    loss=0xB8322A,
)
DARK = Theme(
    name="dark",
    canvas=0x14171C,
    panel=0x1D2128,
    band=0x272C35,
    control=0x2B313B,
    border=0x3A414D,
    text=0xE9ECF1,
    muted=0x9BA4B4,
    edge=0x7C8596,
    accent=0x6BA2FF,
    on_accent=0x0E1522,
    gain=0x55D08A,
    loss=0xFF8578,
)
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}


def theme_named(name: str) -> Theme:
    if name not in THEMES:
        raise CoterieError(f"There is no theme '{name}'. Choose from: {', '.join(THEMES)}.")
    return THEMES[name]


def qcolour(colour: int, opacity: float = 1.0) -> QColor:
    return QColor(colour >> 16, colour >> 8 & 255, colour & 255, round(255 * opacity))


def font(pixels: int, *, bold: bool = False) -> QFont:
    """The application's font, unhinted so that text measures the same at every scale and in every format."""
    return QFont(_font(QGuiApplication.font().family(), pixels, bold))


@cache
def _font(family: str, pixels: int, bold: bool) -> QFont:
    result = QFont(family)
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # Contextual forms turn a user's "->" into an arrow, and cannot be copied out of a PDF.
    result.setFeature(QFont.Tag("calt"), 0)
    return result
