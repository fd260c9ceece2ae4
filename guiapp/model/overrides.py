"""The settings that a command or a call names. The rest stay as a project has them, or as usual."""

from dataclasses import dataclass, replace
from typing import Any

from guiapp.graph.scoring import Settings
from guiapp.quality.registry import objective_named
from guiapp.runtime.errors import CoterieError


@dataclass(frozen=True, kw_only=True)
class Overrides:
    objective: str | None = None
    resolution: float | None = None
    weighted: bool | None = None
    directed: bool | None = None
    two_mode: bool | None = None
    coupling: float | None = None
    seed: int | None = None
    effort: float | None = None
    time_limit: float | None = None

    def applied_to(self, settings: Settings) -> Settings:
        given: dict[str, Any] = {name: value for name, value in vars(self).items() if value is not None}
        of_scoring = {name: given.pop(name) for name in vars(settings.scoring) if name in given}
        kind = objective_named(self.objective or settings.scoring.objective)
        if not kind.has_resolution and of_scoring.pop("resolution", 1) != 1:
            raise CoterieError(
                f"The objective '{kind.name}' has no resolution. Leave it out, or use modularity or cpm."
            )
        scoring = settings.scoring.with_objective(kind.name)
        return replace(settings, scoring=replace(scoring, **of_scoring), **given)


NO_OVERRIDES = Overrides()
