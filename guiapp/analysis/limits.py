"""How often a check may repeat its run, and how many run at once.

The command line reads this before it opens a file.
"""

from typing import NamedTuple

from guiapp.runtime.errors import CoterieError

# Stability and the sweep keep a membership for each run, at 4 bytes a node.
_MOST_LABELS_KEPT = 1_000_000_000
# A run takes about 100 bytes an edge, so this is 2.4 GB.
_MOST_EDGES_IN_RUNS = 24_000_000


def runs_at_once(edge_count: int) -> int:
    """However many cores there are. No result depends on it."""
    return max(2, _MOST_EDGES_IN_RUNS // max(edge_count, 1))


class Repeats(NamedTuple):
    what: str
    least: int
    usual: int
    most: int
    keeps_memberships: bool

    def check(self, count: int, node_count: int = 1) -> None:
        most = (
            min(self.most, _MOST_LABELS_KEPT // max(node_count, 1)) if self.keeps_memberships else self.most
        )
        if not self.least <= count <= most:
            raise CoterieError(
                f"The number of {self.what} must be from {self.least} to {most:,}, not {count:,}. "
                f"The usual number is {self.usual}."
            )


SAMPLES = Repeats("rewirings", least=1, usual=99, most=100_000, keeps_memberships=False)
RUNS = Repeats("runs", least=2, usual=30, most=10_000, keeps_memberships=True)
STEPS = Repeats("steps", least=2, usual=41, most=10_000, keeps_memberships=True)
