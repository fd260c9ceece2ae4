"""What the user has chosen for one node's label, or for one community's name on the map."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from guiapp.runtime.errors import CoterieError

SMALLEST_LABEL_SCALE, LARGEST_LABEL_SCALE = 0.5, 4.0


def check_label_scale(scale: float) -> None:
    if not SMALLEST_LABEL_SCALE <= scale <= LARGEST_LABEL_SCALE:
        raise CoterieError(
            f"A label's scale must be from {SMALLEST_LABEL_SCALE} to {LARGEST_LABEL_SCALE:g}, not {scale}."
        )


@dataclass(frozen=True)
class LabelChoice:
    shown: bool | None = None
    """Always, never, or None for wherever there is room."""
    scale: float = 1.0
    offset: tuple[float, float] | None = None
    """From what it names to its middle, rightwards and down, as shares of the layout's longer side."""

    def __post_init__(self) -> None:
        check_label_scale(self.scale)
        if self.offset is not None and not all(map(math.isfinite, self.offset)):
            raise CoterieError("A label's place must be finite.")

    @property
    def is_wanted(self) -> bool:
        """A label that someone took the trouble to move or size is shown, unless they hid it too."""
        return self != USUAL_LABEL if self.shown is None else self.shown


USUAL_LABEL = LabelChoice()


def with_choices[Key: (str, int)](
    choices: Mapping[Key, LabelChoice], keys: Iterable[Key], *, times: float = 1.0, **changes: Any
) -> dict[Key, LabelChoice]:
    """`changes` are fields of `LabelChoice`, and `times` multiplies the scale. Usual choices are not kept."""
    changed = dict(choices)
    for key in keys:
        choice = replace(changed.pop(key, USUAL_LABEL), **changes)
        scale = min(max(round(choice.scale * times, 6), SMALLEST_LABEL_SCALE), LARGEST_LABEL_SCALE)
        if (choice := replace(choice, scale=scale)) != USUAL_LABEL:
            changed[key] = choice
    return changed
