"""A random walk and its two-level code, whose length for each step estimates the map equation.

A word that makes up the share s of its codebook's use is ideally −log₂ s bits long, and lengths here are
those. The digits shown are Shannon's code, in which each word has that length rounded up.
"""

import enum
import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from guiapp.graph.network import ScoredNetwork
from guiapp.graph.partition import Partition
from guiapp.quality.flow import TELEPORTATION
from guiapp.quality.map_equation import CommunityFlows, MapEquation
from guiapp.runtime.arrays import Float64s, Int32s, stable_order, sums_by
from guiapp.runtime.work import Job, Progress

STEPS = 100_000
JUMP_WITHOUT_DIRECTION = 0.02
"""These jumps change no node's share of the visits, and bring the walker to every part of the graph."""


def jump_chance(network: ScoredNetwork) -> float:
    return TELEPORTATION if network.directed else JUMP_WITHOUT_DIRECTION


@dataclass(frozen=True, eq=False)
class Walk:
    """Each step's two ends. A jump is no step, so one may start where the last did not end."""

    tails: Int32s
    heads: Int32s


def take_walk(network: ScoredNetwork, seed: int, attempt: int = 0, steps: int = STEPS) -> Job[Walk]:
    """The stretches between jumps are independent, so they are walked side by side and then joined."""
    yield Progress("Walking")
    random, jump = np.random.default_rng([seed % 2**64, attempt]), jump_chance(network)
    ends, weights = _ways_to_step(network)
    strengths = sums_by(ends[:, 0], weights, network.node_count)
    offsets = np.append(0, np.cumsum(np.bincount(ends[:, 0], minlength=network.node_count)))
    # Each node's ways share out a length of 1.
    marks = np.append(0, np.cumsum(weights / strengths[ends[:, 0]]))
    taken, count = [], 0
    while count < steps:
        yield Progress("Walking")
        places = random.choice(len(strengths), math.ceil(jump * steps), p=strengths / strengths.sum())
        walkers, rounds = np.arange(len(places)), []
        while len(places):
            ways = np.searchsorted(marks, marks[offsets[places]] + random.random(len(places)), "right") - 1
            ways = np.minimum(ways, offsets[places + 1] - 1)
            rounds.append((walkers, ways))
            goes_on = (random.random(len(ways)) >= jump) & (strengths[ends[ways, 1]] > 0)
            walkers, places = walkers[goes_on], ends[ways[goes_on], 1]
        walkers, ways = map(np.concatenate, zip(*rounds, strict=True))
        taken.append(ways[stable_order(walkers)])
        count += len(ways)
    ways = np.concatenate(taken)[:steps]
    return Walk(ends[ways, 0], ends[ways, 1])


def _ways_to_step(network: ScoredNetwork) -> tuple[Int32s, Float64s]:
    """Sorted by their tails. An edge can be walked both ways, and a loop in one."""
    ends, weights = network.arcs
    if not network.directed:
        is_link = ends[:, 0] != ends[:, 1]
        ends, weights = np.concatenate([ends, ends[is_link, ::-1]]), np.append(weights, weights[is_link])
    usable = np.flatnonzero(weights > 0)
    order = usable[stable_order(ends[usable, 0])]
    return ends[order], weights[order]


class Meaning(enum.Enum):
    LEAVE = enum.auto()
    ENTER = enum.auto()
    NODE = enum.auto()


class Word(NamedTuple):
    meaning: Meaning
    community: int
    digits: str
    bits: float


@dataclass(frozen=True, eq=False)
class CodedWalk:
    walk: Walk
    partition: Partition
    objective: MapEquation

    @cached_property
    def mean_lengths(self) -> Float64s:
        """After each step, the bits for each step so far."""
        (visits, exits, entries), membership = self._flows, self.partition.membership
        left, entered = membership[self.walk.tails], membership[self.walk.heads]
        bits = _bits(self.objective.flow.visits[self.walk.heads], (visits + exits)[entered])
        crosses = left != entered
        bits[crosses] += _bits(exits, visits + exits)[left[crosses]]
        bits[crosses] += _bits(entries, entries.sum())[entered[crosses]]
        means: Float64s = np.cumsum(bits) / np.arange(1, len(bits) + 1)
        return means

    def words(self, step: int) -> list[Word]:
        head = int(self.walk.heads[step])
        left, entered = self.partition.membership[[self.walk.tails[step], head]].tolist()
        place = int(np.searchsorted(self.partition.members(entered), head))
        node = Word(Meaning.NODE, entered, *_word(self._codebook(entered), place))
        if left == entered:
            return [node]
        leave = Word(Meaning.LEAVE, left, *_word(self._codebook(left), -1))
        return [leave, Word(Meaning.ENTER, entered, *_word(self._flows.entries, entered)), node]

    @cached_property
    def _flows(self) -> CommunityFlows:
        return self.objective.flows(self.partition)

    def _codebook(self, community: int) -> Float64s:
        """How often each member is named, and then how often the walker leaves."""
        visits = self.objective.flow.visits[self.partition.members(community)]
        return np.append(visits, self._flows.exits[community])


def _bits(uses: Float64s, totals: Float64s | float) -> Float64s:
    ratios = np.divide(totals, uses, out=np.ones(len(uses)), where=uses > 0)
    bits: Float64s = np.log2(ratios)
    return bits


def _word(uses: Float64s, place: int) -> tuple[str, float]:
    """The leading binary digits of the share that the commoner words have between them."""
    own, total = uses[place], uses.sum()
    bits = float(_bits(uses[[place]], total)[0])
    before = (uses[uses > own].sum() + own * np.count_nonzero(uses[:place] == own)) / total
    # The small terms keep an exact power of two from being rounded the wrong way.
    length = math.ceil(bits - 1e-9)
    return f"{int(before * 2**length + 1e-9):0{length}b}" if length else "", bits
