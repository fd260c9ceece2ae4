"""How well one colour shows on another, as WCAG 2 measures it."""

from functools import lru_cache

import numpy as np

from guiapp.drawing.palette import blended
from guiapp.runtime.arrays import Float64s, UInt32s

_LEGIBLE = 5.5


def contrast(colours: UInt32s, background: int) -> Float64s:
    """From 1, for none, to 21."""
    ratios = (_luminance(colours) + 0.05) / (_luminance(np.array([background], np.uint32)) + 0.05)
    return np.asarray(np.maximum(ratios, 1 / ratios), np.float64)


@lru_cache(maxsize=1024)
def legible(colour: int, background: int) -> int:
    """The colour, made only as much darker or lighter as text needs."""
    away = 0 if _luminance(np.array([background], np.uint32))[0] > 0.18 else 0xFFFFFF
    shades = blended(np.full(21, colour, np.uint32), away, np.linspace(0, 1, 21))
    return int(shades[np.argmax(contrast(shades, background) >= _LEGIBLE)])


def _luminance(colours: UInt32s) -> Float64s:
    channels = ((colours[:, None] >> np.array([16, 8, 0])) & 255) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return np.asarray(linear @ (0.2126, 0.7152, 0.0722), np.float64)
