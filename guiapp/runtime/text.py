"""Numbers and names as users read them, the same in the window, in figures and in reports."""

import itertools
import math
import re
from collections.abc import Container

MINUS = "−"
UNDEFINED = "–"
_LONGEST_LABEL = 28
_CONTROLS = re.compile(r"[\x00-\x1f\ufffe\uffff]")


def one_line(text: str, longest: int = _LONGEST_LABEL) -> str:
    """Users' text, made fit to draw. Control characters go, since XML cannot hold them."""
    line = " ".join(_CONTROLS.sub(" ", text[: 4 * longest]).split())
    return line if len(line) <= longest else line[: longest - 1].rstrip() + "…"


def unused_title(wanted: str, taken: Container[str]) -> str:
    titles = (wanted if copy == 1 else f"{wanted} ({copy})" for copy in itertools.count(1))
    return next(title for title in titles if title not in taken)


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def format_q(value: float | None, decimals: int = 4) -> str:
    """With a plain hyphen for its sign, since Q gets copied into other programs."""
    return UNDEFINED if value is None else f"{value:z.{decimals}f}"


def format_change(change: float) -> str:
    """A signed change in Q. One node of a large graph changes it by millionths, which must not read as 0."""
    if abs(change) < 1e-14:
        return "0.0000"
    if abs(change) >= 0.00095:
        text = f"{change:+.4f}"
    elif abs(change) >= 1e-8:
        decimals = 1 - int(f"{change:.1e}".partition("e")[2])
        text = f"{change:+.{decimals}f}"
    else:
        text = f"{change:+.1e}"
    return text.replace("-", MINUS)


def format_amount(amount: float) -> str:
    """An edge count or a weight, in about three significant digits."""
    if amount < -1e-12:
        return MINUS + format_amount(-amount)
    if math.isclose(amount, round(amount), abs_tol=1e-12) or amount >= 100:
        return f"{amount:z,.0f}" if amount < 1e9 else f"{amount:.3g}"
    return f"{amount:.2f}" if amount >= 0.095 else f"{amount:.2g}"


def percent(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    return "<1%" if 0 < share <= 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"
