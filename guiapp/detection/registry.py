"""The methods on offer. Menus, options and the methods paragraph are made from these entries.

The window and the command line read this at launch, so it imports nothing heavy.
"""

from dataclasses import dataclass

from guiapp.quality.registry import ObjectiveKind
from guiapp.runtime.errors import CoterieError

EXACT_NODE_LIMIT = 300
"""The most nodes in one connected component for which Exact tries a proof."""
EXACT_TIME_LIMIT = 60.0
"""Seconds, unless the caller gives another limit."""
MOST_EFFORT = 1000.0


@dataclass(frozen=True, kw_only=True)
class Method:
    name: str
    """In options, in the API and in projects."""
    label: str
    function: str
    """As "module:name", imported on first use. It takes a `Problem` and a `Budget`, and is a job."""
    citation: str
    """Completes "Communities were found by …"."""
    purpose: str = ""
    """Follows the label in the menu. It may hold the objective's {symbol}, and {better}: Higher or Lower."""
    shortcut: str = ""
    watch_shortcut: str = ""
    needs_sum_over_pairs: bool = False
    """It works only under an objective that `sums_over_pairs`."""
    obeys_pins: bool = False
    """It also goes on from a partition that it is given."""
    records_moves: bool = False
    """Its result has a trace, so it can be watched, resumed and filmed."""
    refines: bool = False
    """It aggregates the refined pieces of communities, and not the communities."""
    keeps_best_so_far: bool = False
    """Stopping it early leaves a result."""
    takes_effort: bool = False
    takes_time_limit: bool = False
    stand_in: Method | None = None
    """What a check runs in its place, if it is too slow to run dozens of times."""

    @property
    def for_repeats(self) -> Method:
        return self.stand_in or self

    def works_under(self, objective: ObjectiveKind) -> bool:
        return objective.sums_over_pairs or not self.needs_sum_over_pairs


_LEIDEN = "the Leiden method (Traag et al., 2019), with a greedy refinement in place of its randomised one,"

LOUVAIN = Method(
    name="louvain",
    label="Louvain",
    function="guiapp.detection.louvain:louvain",
    obeys_pins=True,
    citation="the Louvain method (Blondel et al., 2008)",
    shortcut="Ctrl+R",
    watch_shortcut="Ctrl+L",
    records_moves=True,
)
LEIDEN = Method(
    name="leiden",
    label="Leiden",
    function="guiapp.detection.leiden:leiden",
    obeys_pins=True,
    citation=_LEIDEN,
    records_moves=True,
    refines=True,
)
BEST = Method(
    name="best",
    label="Best",
    function="guiapp.detection.memetic.search:memetic_search",
    obeys_pins=True,
    citation=f"a search that recombines many runs of {_LEIDEN}",
    purpose="Search for a {better} {symbol}",
    shortcut="Ctrl+B",
    keeps_best_so_far=True,
    takes_effort=True,
)
EXACT = Method(
    name="exact",
    label="Exact",
    function="guiapp.detection.exact.search:prove",
    obeys_pins=True,
    citation="integer programming with HiGHS",
    purpose="Prove the Best {symbol}",
    needs_sum_over_pairs=True,
    keeps_best_so_far=True,
    takes_effort=True,
    takes_time_limit=True,
    stand_in=BEST,
)
METHODS = {each.name: each for each in (LOUVAIN, LEIDEN, BEST, EXACT)}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise CoterieError(f"There is no method '{name}'. Choose from: {', '.join(METHODS)}.")
    return METHODS[name]


def recorded_method(name: str) -> Method:
    """A project may name a method that this Coterie lacks. Its results still stand."""
    return METHODS.get(name) or Method(name=name, label=name, function="", citation=f"the method '{name}'")


def check_effort(effort: float) -> None:
    if not 0 < effort <= MOST_EFFORT:
        raise CoterieError(f"The effort must be above 0 and at most {MOST_EFFORT:,g}, not {effort:g}.")
