"""The everyday word for a colour, by its hue, lightness and chroma in Oklab."""

import math
from functools import lru_cache

import numpy as np

from guiapp.drawing.palette import oklab

type _Ladder = tuple[tuple[float, str], ...]
"""Each word, after the lightness up to which it holds."""

_GREYEST = 0.028
_GREYS: _Ladder = (0.25, "Black"), (0.5, "Dark grey"), (0.8, "Grey"), (0.96, "Light grey"), (2, "White")
_PINKS: _Ladder = (0.48, "Maroon"), (0.58, "Crimson"), (0.82, "Pink"), (2, "Light pink")
_UP_TO_HUE: tuple[tuple[float, _Ladder], ...] = (
    (14, _PINKS),
    (38, ((0.46, "Dark red"), (0.68, "Red"), (0.82, "Salmon"), (2, "Light pink"))),
    (56, ((0.57, "Brown"), (0.67, "Dark orange"), (0.8, "Orange"), (2, "Peach"))),
    (82, ((0.64, "Brown"), (0.83, "Orange"), (2, "Light orange"))),
    (103, ((0.62, "Olive"), (0.79, "Mustard"), (2, "Yellow"))),
    (120, ((0.76, "Olive"), (2, "Yellow"))),
    (135, ((0.6, "Olive"), (0.72, "Green"), (2, "Lime"))),
    (173, ((0.53, "Dark green"), (0.76, "Green"), (2, "Light green"))),
    (216, ((0.48, "Dark teal"), (0.72, "Teal"), (2, "Turquoise"))),
    (281, ((0.44, "Dark blue"), (0.69, "Blue"), (2, "Light blue"))),
    (322, ((0.4, "Dark purple"), (0.68, "Purple"), (2, "Lilac"))),
    (343, ((0.56, "Purple"), (0.72, "Magenta"), (0.82, "Pink"), (2, "Light pink"))),
    (361, ((0.53, "Plum"), (0.6, "Magenta"), (0.82, "Pink"), (2, "Light pink"))),
)
# A warm colour that is dull goes by another word.
_DULL = 0.095
_WHEN_DULL = frozendict(
    {
        "Red": "Brown",
        "Dark orange": "Brown",
        "Orange": "Tan",
        "Mustard": "Tan",
        "Magenta": "Mauve",
        "Yellow": "Khaki",
        "Lime": "Light green",
    }
)
COLOUR_WORDS = frozenset(
    {*_WHEN_DULL.values(), *(word for ladder in (_GREYS, *dict(_UP_TO_HUE).values()) for _, word in ladder)}
)


@lru_cache(maxsize=4096)
def colour_word(colour: int) -> str:
    lightness, a, b = oklab(np.array([colour]))[0].tolist()
    chroma, hue = math.hypot(a, b), math.degrees(math.atan2(b, a)) % 360
    ladder = _GREYS if chroma < _GREYEST else next(each for limit, each in _UP_TO_HUE if hue < limit)
    word = next(word for limit, word in ladder if lightness < limit)
    return _WHEN_DULL.get(word, word) if chroma < _DULL else word
