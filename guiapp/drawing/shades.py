"""The colours of a community's parts, which differ from each other and still look like their parent."""

import numpy as np

from guiapp.runtime.arrays import Int64s, UInt32s

# Steps round the golden angle keep the first few siblings far apart, however many follow.
_GOLDEN = 0.618034
_DARKEST, _LIGHTEST, _WIDEST_TURN, _FADE_BY_LEVEL = -0.34, 0.5, 0.16, 0.55
_SHIFTS = np.array([16, 8, 0])


def shades(parents: UInt32s, ranks: Int64s, depth: int) -> UInt32s:
    """Each parent's colour, darker or lighter and turned a little in hue, by the part's rank."""
    spread = _FADE_BY_LEVEL ** (depth - 1)
    lift = spread * np.interp((ranks * _GOLDEN + 0.12) % 1, [0, 1], [_DARKEST, _LIGHTEST])[:, None]
    turn = spread * _WIDEST_TURN * np.sin(2.1 * np.maximum(ranks - 1, 0))[:, None]
    channels = (parents[:, None] >> _SHIFTS & 255).astype(float)
    channels += turn * (np.roll(channels, 1, axis=1) - np.roll(channels, -1, axis=1)) / np.sqrt(3)
    channels = np.clip(channels, 0, 255)
    channels += lift * np.where(lift > 0, 255 - channels, channels)
    return np.asarray((np.rint(channels).astype(np.int64) << _SHIFTS).sum(axis=1), np.uint32)
