"""How many communities were asked for, or how large. The command line imports this, so it stays light."""

from dataclasses import dataclass
from numbers import Integral

from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import counted

_SUBJECTS = {
    "communities": "The number of communities",
    "min_size": "The least size of a community",
    "max_size": "The greatest size of a community",
}


@dataclass(frozen=True, kw_only=True)
class SizeConstraint:
    """False if it asks for nothing."""

    communities: int | None = None
    min_size: int | None = None
    max_size: int | None = None

    def __post_init__(self) -> None:
        for name, value in self.given.items():
            if isinstance(value, bool) or not isinstance(value, Integral) or value < 1:
                raise CoterieError(f"{_SUBJECTS[name]} must be a whole number from 1 up, not {value!r}.")
            object.__setattr__(self, name, int(value))
        if self.communities and len(self.given) > 1:
            raise CoterieError(
                "Ask for a number of communities or for limits on their size, but not for both."
            )
        if self.min_size and self.max_size and self.min_size > self.max_size:
            raise CoterieError(
                f"No community can have at least {self.min_size:,} nodes and at most {self.max_size:,}."
            )

    def __bool__(self) -> bool:
        return bool(self.given)

    @property
    def given(self) -> dict[str, int]:
        return {name: value for name, value in vars(self).items() if value is not None}

    @property
    def title(self) -> str:
        """As in "exactly 2 communities" or "none under 20 nodes"."""
        if self.communities:
            return f"exactly {counted(self.communities, 'community', 'communities')}"
        if self.min_size and self.max_size:
            return f"{self.min_size:,} to {counted(self.max_size, 'node')} each"
        size = counted(self.min_size or self.max_size or 0, "node")
        return f"none {'under' if self.min_size else 'over'} {size}"

    @property
    def options(self) -> list[str]:
        return [f"--{name.replace('_', '-')}={value}" for name, value in self.given.items()]


UNCONSTRAINED = SizeConstraint()
