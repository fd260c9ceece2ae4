"""What a lesson changes about the window."""

from dataclasses import dataclass

WITHHELD = "This lesson withholds its solution, so searches, checks and other partitions are switched off."


@dataclass(frozen=True)
class Rules:
    colours: int | None = None
    """Only communities numbered below this are offered."""
    target: float | None = None
    """A line on the curve of the score."""
    withholds: bool = False
    """Whether nothing may search for communities, or bring them from elsewhere."""
    is_guided: bool = False
    """While a run is being predicted, the lesson alone moves along it, and nothing can be selected."""
