"""The user's adjustments to a layout. Fields hold JSON's scalars, since a project stores them as they are."""

from dataclasses import dataclass

from guiapp.runtime.errors import CoterieError

LEAST_FACTOR, GREATEST_FACTOR = 0.25, 4.0


@dataclass(frozen=True)
class Tuning:
    weighted: bool = True
    """Whether heavy edges pull harder, if Q uses the weights."""
    spacing: float = 1.0
    """Above 1, tight clusters open up."""
    gravity: float = 1.0
    """Above 1, the nodes fill the page more evenly. Below, groups stand further apart."""

    def __post_init__(self) -> None:
        for name, factor in (("spacing", self.spacing), ("gravity", self.gravity)):
            if not LEAST_FACTOR <= factor <= GREATEST_FACTOR:
                raise CoterieError(
                    f"The {name} must be from {LEAST_FACTOR} to {GREATEST_FACTOR:g}, not {factor}."
                )

    def describe(self) -> list[str]:
        """The settings that differ from the usual ones."""
        phrases = {
            "weights ignored": not self.weighted,
            f"spacing ×{self.spacing:g}": self.spacing != 1,
            f"gravity ×{self.gravity:g}": self.gravity != 1,
        }
        return [phrase for phrase, differs in phrases.items() if differs]
