"""How much work is worth a thread of its own. No result depends on any of this, only the time taken."""

from dataclasses import dataclass, field

from guiapp.runtime.work import core_count


@dataclass(kw_only=True)
class ThreadPolicy:
    cores: int = field(default_factory=core_count)
    """The most tasks that work is divided into."""
    level_slots: int = 100_000
    """For each thread after the first that refines a level, collapses it or finds its connected pieces."""
    coarsening_slots: int = 200_000
    """Likewise."""
    force_nodes: int = 1500
    """For each thread."""
    search_slots: int = 20_000
    """On a graph with no more than this, the threads of Best would only queue for the interpreter."""
    turn_seconds: float = 0.1
    """Parallel jobs hand the cores back this often, so that they can be cancelled and others get a turn."""

    def for_level(self, slots: int) -> int:
        return min(self.cores, 1 + slots // self.level_slots)

    def for_coarsening(self, slots: int) -> int:
        return min(self.cores, 1 + slots // self.coarsening_slots)

    def for_forces(self, nodes: int) -> int:
        return max(1, min(self.cores, nodes // self.force_nodes))

    def shares_search(self, slots: int) -> bool:
        return slots > self.search_slots


thread_policy = ThreadPolicy()
