"""The size of an exported figure."""

import math
import re
from dataclasses import dataclass

from guiapp.runtime.errors import CoterieError

DEFAULT_WIDTH, DEFAULT_DPI = "180mm", 300.0
MM_PER_INCH = 25.4
UNITS_PER_INCH = {"mm": MM_PER_INCH, "cm": MM_PER_INCH / 10, "in": 1.0, "pt": 72.0}
# At this density the smallest text is 6 points high, the least that journals usually accept.
_LOGICAL_PIXELS_PER_INCH = 132
_NARROWEST, _WIDEST = 360, 1100


@dataclass(frozen=True)
class Paper:
    pixels: int
    inches: float
    logical: int
    """The width in which the figure is laid out, before it is scaled to the paper."""
    aspect: float | None = None
    """The height over the width. None lets the contents decide."""

    @classmethod
    def of(
        cls, width: str | float = DEFAULT_WIDTH, dpi: float = DEFAULT_DPI, height: str | float | None = None
    ) -> Paper:
        """A length is a number of pixels, or text such as "89mm", "7in" or "1600px"."""
        if not 10 <= dpi <= 10_000:
            raise CoterieError(f"The dpi must be from 10 to 10,000, not {dpi:g}.")
        inches, unit = _inches("width", width, dpi)
        logical = inches * (dpi if unit == "px" else _LOGICAL_PIXELS_PER_INCH)
        aspect = None if height is None else _inches("height", height, dpi)[0] / inches
        return cls(round(inches * dpi), inches, round(min(max(logical, _NARROWEST), _WIDEST)), aspect)


def _inches(side: str, length: str | float, dpi: float) -> tuple[float, str]:
    """Also gives the unit in which the length was written."""
    found = re.fullmatch(r"\s*(\d+(?:[.,]\d*)?)\s*(px|mm|cm|in|pt)?\s*", str(length).lower())
    if found is None:
        raise CoterieError(f"'{length}' is not a {side}. Give a number with a unit, such as 89mm or 1600px.")
    amount, unit = float(found[1].replace(",", ".")), found[2] or "px"
    inches = amount / UNITS_PER_INCH.get(unit, dpi)
    if not (math.isfinite(inches) and inches * dpi >= 50):
        raise CoterieError(f"A {side} of {length} is too small for a figure: the least is 50 pixels.")
    return inches, unit
