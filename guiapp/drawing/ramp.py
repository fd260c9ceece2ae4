"""A scale of colours for numbers. It parts at zero if they have both signs, and stretches under skew."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from guiapp.drawing.node_values import roundest
from guiapp.runtime.arrays import Float64s, UInt32s

STEPS = 255
# Lightness falls steadily along the first, and both ways from the middle of the second.
SEQUENTIAL = (0xF2D22E, 0xF89540, 0xDB5C68, 0xAA2395, 0x5A1AA8)
DIVERGING = (0x1C3F9E, 0x4F88CC, 0xC9BC8C, 0xDB7048, 0xB0123F)
_SKEWED_BELOW, _TICK_LEEWAY = 0.12, 0.07


@dataclass(frozen=True)
class Ramp:
    low: float
    high: float
    origin: float
    knee: float | None
    """Beyond about this distance from the origin the scale is logarithmic. None if it is linear."""

    @classmethod
    def of(cls, known: Float64s) -> Ramp:
        low, high = float(known.min()), float(known.max())
        crowded_end = low if np.median(known) <= low / 2 + high / 2 else high
        origin = 0.0 if low < 0 < high else crowded_end
        halves = np.abs(known / 2 - origin / 2)  # so that the range is finite
        typical = float(np.median(halves[halves > 0])) if halves.any() else 0.0
        is_skewed = typical < _SKEWED_BELOW * halves.max()
        return cls(low, high, origin, 2 * max(typical, 1e-12 * float(halves.max())) if is_skewed else None)

    @property
    def diverges(self) -> bool:
        return self.low < 0 < self.high

    def places(self, numbers: Any) -> Float64s:
        """From 0 at the lowest to 1 at the highest."""
        low, high = self._stretched(self.low), self._stretched(self.high)
        stretched = self._stretched(numbers)
        return (stretched - low) / (high - low) if high > low else np.full_like(stretched, 0.5)

    def colours(self, stops: tuple[int, ...]) -> UInt32s:
        """`STEPS` of them. Numbers as far below zero as above it are equally strong."""
        shares = np.linspace(0, 1, STEPS)
        if self.diverges:
            zero = float(self.places(0.0))
            shares = 0.5 + 0.5 * (shares - zero) / max(zero, 1 - zero)
        at, given = np.linspace(0, 1, len(stops)), np.array(stops)
        channels = (np.rint(np.interp(shares, at, given >> bit & 255)) * 2**bit for bit in (0, 8, 16))
        return np.asarray(sum(channels), np.uint32)

    @property
    def ticks(self) -> list[float]:
        """The ends, and round numbers between them, by falling importance."""
        if self.low == self.high:
            return [self.low]
        between = [
            roundest(self._at(place - _TICK_LEEWAY), self._at(place + _TICK_LEEWAY))
            for place in (0.5, 0.25, 0.75)
        ]
        return [*[0.0] * self.diverges, self.high, self.low, *between]

    def _stretched(self, numbers: Any) -> Float64s:
        halves = np.asarray(numbers, np.float64) / 2 - self.origin / 2
        return halves if self.knee is None else np.arcsinh(halves / (self.knee / 2))

    def _at(self, place: float) -> float:
        stretched = float((1 - place) * self._stretched(self.low) + place * self._stretched(self.high))
        half = stretched if self.knee is None else self.knee / 2 * float(np.sinh(stretched))
        return 2 * (self.origin / 2 + half)
