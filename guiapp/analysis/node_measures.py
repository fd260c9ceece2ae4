"""The measures of a node, for all that shows one: tables, files, profiles, and the nodes' size and colour."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from guiapp.analysis import measures
from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Partition
from guiapp.runtime.arrays import frozen
from guiapp.runtime.shared_job import SharedJob
from guiapp.runtime.text import format_amount
from guiapp.runtime.work import Job, Progress
lazy from guiapp.analysis.betweenness import SAMPLE_SEED, betweenness, sample_size
lazy from guiapp.graph.cores import core_numbers

Values = NDArray[Any]
"""By node: whole numbers for counts, and otherwise floats, with NaN where there is no value."""

_jobs: WeakKeyDictionary[Partition, dict[NodeMeasure, SharedJob[Values]]] = WeakKeyDictionary()


def _small(value: float) -> str:
    """Three significant figures, without an exponent."""
    decimals = 3 if value <= 0 else min(2 - int(np.floor(np.log10(value))), 12)
    return f"{value:.{decimals}f}" if value else "0"


@dataclass(frozen=True, eq=False, kw_only=True)
class NodeMeasure:
    name: str
    """In files, in projects and in the API."""
    title: str
    meaning: str
    compute: Callable[[Any], Values | Job[Values]]
    """Takes the partition if `by_partition`, and otherwise the network."""
    spell: Callable[[Any], str] = "{:,}".format
    by_partition: bool = False
    needs_direction: bool = False
    positive_only: bool = False
    """Whether it leaves out the negative edges of a signed graph."""
    is_slow: bool = False
    """Whether it belongs on a worker however small the graph: it takes many passes, or awaits a kernel."""
    sample_size: Callable[[ScoredNetwork], int | None] = lambda _: None
    """From how many nodes it is estimated, if it is."""

    def applies(self, network: ScoredNetwork) -> bool:
        return network.directed or not self.needs_direction

    def is_estimate(self, network: ScoredNetwork) -> bool:
        return self.sample_size(network) is not None

    def heading(self, network: ScoredNetwork) -> str:
        """What to call it wherever its values show."""
        return f"{self.title} (estimate)" if self.is_estimate(network) else self.title

    def explanation(self, network: ScoredNetwork) -> str:
        sentences = [f"{self.meaning}."]
        if self.positive_only and network.signed:
            sentences.append("Negative edges are left out.")
        if self.is_estimate(network):
            sentences.append(f"Estimated from {self.sample(network)}.")
        return " ".join(sentences)

    def sample(self, network: ScoredNetwork) -> str:
        """In words, what an estimate rests on."""
        share = f"{self.sample_size(network):,} of the {network.node_count:,} nodes"
        return f"a random sample of {share} (seed {SAMPLE_SEED})"

    def known(self, subject: Partition | ScoredNetwork) -> Values | None:
        """The values, if they have been worked out. It costs nothing."""
        return self._job(subject).result

    def values(self, subject: Partition | ScoredNetwork) -> Job[Values]:
        """Worked out once, and kept for as long as the partition or the network that they depend on."""
        if (known := self.known(subject)) is not None:
            return known
        yield Progress("Measuring the nodes")
        return (yield from self._job(subject).join(partial(self._computed, subject)))

    def _job(self, subject: Partition | ScoredNetwork) -> SharedJob[Values]:
        if not self.by_partition:
            return _network_of(subject).derived(_new_job, self)
        assert isinstance(subject, Partition)
        return _jobs.setdefault(subject, {}).setdefault(self, SharedJob())

    def _computed(self, subject: Partition | ScoredNetwork) -> Job[Values]:
        result = self.compute(subject if self.by_partition else _network_of(subject))
        values: Values = (yield from result) if isinstance(result, Generator) else result
        frozen(values)
        return values


def _network_of(subject: Partition | ScoredNetwork) -> ScoredNetwork:
    return subject.network if isinstance(subject, Partition) else subject


def _new_job(network: ScoredNetwork, measure: NodeMeasure) -> SharedJob[Values]:
    return SharedJob()


_MEASURES = (
    NodeMeasure(
        name="degree",
        title="Degree",
        meaning="The number of its neighbours",
        compute=lambda network: np.diff(network.adjacency.offsets).astype(np.int64),
    ),
    NodeMeasure(
        name="strength",
        title="Strength",
        meaning="The weight of its edges. A loop counts twice",
        compute=measures.strengths,
        spell=format_amount,
    ),
    NodeMeasure(
        name="participation",
        title="Participation",
        meaning="How evenly its strength is spread over the communities: 0 if it is all in one, and "
        "towards 1 if it is shared among many",
        compute=measures.participations,
        spell="{:.3f}".format,
        by_partition=True,
        positive_only=True,
    ),
    NodeMeasure(
        name="within_z",
        title="Within z",
        meaning="Its strength inside its community, in standard deviations above the members' mean",
        compute=measures.within_z_scores,
        spell=lambda z: f"{round(z, 2) + 0.0:.2f}".replace("-", "−"),
        by_partition=True,
        positive_only=True,
    ),
    NodeMeasure(
        name="pagerank",
        title="PageRank",
        meaning="The share of time spent here by a random walker, who jumps to any node at 15% of its steps",
        compute=measures.pageranks,
        spell=_small,
        positive_only=True,
        is_slow=True,
    ),
    NodeMeasure(
        name="betweenness",
        title="Betweenness",
        meaning="The share of the shortest paths between other nodes that pass through it. A path's length "
        "is its number of steps, whatever the weights",
        compute=lambda network: betweenness(network, sample_size(network)),
        spell=_small,
        positive_only=True,
        is_slow=True,
        sample_size=lambda network: sample_size(network),
    ),
    NodeMeasure(
        name="core",
        title="Core",
        meaning="The largest k for which it is in a group whose members each have k neighbours in the group",
        compute=lambda network: core_numbers(network.adjacency),
        is_slow=True,
    ),
    NodeMeasure(
        name="leaving_share",
        title="Leaving",
        meaning="The share of its strength that leaves its community",
        compute=measures.leaving_shares,
        spell="{:.0%}".format,
        by_partition=True,
        positive_only=True,
    ),
    NodeMeasure(
        name="in_degree",
        title="In-degree",
        meaning="The number of other nodes that have an arc to it",
        compute=partial(measures.arc_counts, incoming=True),
        needs_direction=True,
    ),
    NodeMeasure(
        name="out_degree",
        title="Out-degree",
        meaning="The number of other nodes that it has an arc to",
        compute=partial(measures.arc_counts, incoming=False),
        needs_direction=True,
    ),
    NodeMeasure(
        name="in_strength",
        title="In-strength",
        meaning="The weight of the arcs that end here",
        compute=lambda network: network.ins,
        spell=format_amount,
        needs_direction=True,
    ),
    NodeMeasure(
        name="out_strength",
        title="Out-strength",
        meaning="The weight of the arcs that start here",
        compute=lambda network: network.outs,
        spell=format_amount,
        needs_direction=True,
    ),
)
NODE_MEASURES = {each.name: each for each in _MEASURES}
_EXACT_BETWEENNESS = replace(
    NODE_MEASURES["betweenness"], compute=lambda network: betweenness(network), sample_size=lambda _: None
)


def measures_for(network: ScoredNetwork, *, exact: bool = False) -> list[NodeMeasure]:
    """Those that apply. With `exact`, none is an estimate, however long that takes."""
    applying = [each for each in _MEASURES if each.applies(network)]
    return [_EXACT_BETWEENNESS if exact and each.is_estimate(network) else each for each in applying]
