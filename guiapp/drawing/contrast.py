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
def legible(colour: int, background: int, least: float = _LEGIBLE) -> int:
    """The colour, made only as much darker or lighter as that contrast needs. The usual one is for text."""
    away = 0 if _luminance(np.array([background], np.uint32))[0] > 0.18 else 0xFFFFFF
    shades = blended(np.full(21, colour, np.uint32), away, np.linspace(0, 1, 21))
    return int(shades[np.argmax(contrast(shades, background) >= least)])


def as_clear_as_on_white(colours: UInt32s, background: int) -> UInt32s:
    """For thin lines on a dark background, into which the deeper colours would sink."""
    distinct, index = np.unique(colours, return_inverse=True)
    pairs = zip(distinct.tolist(), (1.1 * contrast(distinct, 0xFFFFFF)).clip(max=9).tolist(), strict=True)
    return np.array([legible(colour, background, least) for colour, least in pairs], np.uint32)[index]


def _luminance(colours: UInt32s) -> Float64s:
    channels = ((colours[:, None] >> np.array([16, 8, 0])) & 255) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return np.asarray(linear @ (0.2126, 0.7152, 0.0722), np.float64)
