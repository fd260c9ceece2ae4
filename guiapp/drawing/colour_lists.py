"""A user's own list of colours. It is kept as "#rrggbb,#rrggbb", wherever a palette's name may stand."""

import re
from collections.abc import Iterable
from typing import Any

lazy from PIL import ImageColor

from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import one_line

MOST_COLOURS = 128
_WAYS = "Write #rrggbb, a CSS name such as teal, or red, green and blue as three numbers from 0 to 1."


def colour_list(colours: str | Iterable[Any]) -> str:
    """From a list, or from text with commas or spaces between the colours."""
    if isinstance(colours, str):
        colours = re.findall(r"\w+\([^)]*\)|[^\s,;\[\]'\"]+", colours)
    if not isinstance(colours, Iterable) or hasattr(colours, "keys"):
        raise CoterieError("A palette is a name, or a list of colours such as ['#0072b2', 'tomato'].")
    found = [_written(each) for each in colours]
    if not 1 <= len(found) <= MOST_COLOURS:
        raise CoterieError(f"A palette needs from 1 to {MOST_COLOURS} colours, not {len(found):,}.")
    return ",".join(found)


def is_colour_list(text: str) -> bool:
    return re.fullmatch(rf"#[0-9a-f]{{6}}(,#[0-9a-f]{{6}}){{0,{MOST_COLOURS - 1}}}", text) is not None


def colours_in(text: str) -> tuple[int, ...]:
    return tuple(int(each[1:], 16) for each in text.split(",") if each)


def _written(colour: Any) -> str:
    """Any transparency is dropped."""
    channels: tuple[int, ...]
    try:
        if isinstance(colour, str):
            # A shell takes # for the start of a comment, so it may be left out.
            channels = ImageColor.getrgb(re.sub("^(?=[0-9a-fA-F]{6}$)", "#", colour.strip()))
        else:
            channels = tuple(round(255 * float(each)) for each in colour)
        if len(channels) in (3, 4):
            return "#" + bytes(channels[:3]).hex()
    except ValueError, TypeError, OverflowError:
        pass
    raise CoterieError(f"'{one_line(str(colour), 40)}' is not a colour. {_WAYS}")
