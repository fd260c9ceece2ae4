"""The blocks and ribbons of an alluvial diagram, in their order. Small communities share a block."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from guiapp.analysis.crossings import crossings, spectral_places, untangled
from guiapp.analysis.flows import Blocks, Flows, Ribbons
from guiapp.graph.slices import Slices
from guiapp.runtime.arrays import Bools, Float64s, Int32s, Int64s, Integers
from guiapp.runtime.work import Job, Progress

OTHERS = -1
"""In place of a community, for the block at the foot of a column that holds several."""
MOST_BLOCKS, _MOST_PLACED = 30, 100


@dataclass(frozen=True, eq=False)
class Alluvial:
    flows: Flows
    blocks: Blocks
    """By slice, and then from the top."""
    homes: Int64s
    """For each block of the flows, the one here that holds it."""

    @classmethod
    def of(cls, flows: Flows, greys: Bools) -> Job[Alluvial]:
        """`greys` marks the communities of the long tail."""
        yield Progress("Following the communities")
        plain = cls.unordered(flows, greys)
        yield Progress("Following the communities")
        own = [each[plain.blocks.communities[each] != OTHERS] for each in plain.columns]
        weights = [plain.between(one, other) for one, other in pairwise(own)]
        places, found = plain._places(), []
        for keys in (plain.blocks.communities, places):
            found.append(
                (yield from untangled(weights, [np.argsort(keys[each], stable=True) for each in own]))
            )
        order = np.arange(len(places))
        for blocks, best in zip(own, min(found, key=lambda each: crossings(weights, each)), strict=True):
            order[blocks] = blocks[best]
        return cls(flows, Blocks(*(each[order] for each in plain.blocks)), np.argsort(order)[plain.homes])

    @classmethod
    def unordered(cls, flows: Flows, greys: Bools) -> Alluvial:
        """By number. In a crowded slice, those that are largest over all time have blocks of their own."""
        slices, communities, sizes = flows.blocks
        is_grey, totals = np.isin(communities, np.flatnonzero(greys)), np.bincount(communities, sizes)
        ranks = np.argsort(np.lexsort((-totals[communities], is_grey, slices))) - np.searchsorted(
            slices, slices
        )
        is_other = is_grey | (ranks >= MOST_BLOCKS)
        is_other &= np.bincount(slices, is_other)[slices] > 1
        width = len(totals) + 1
        keys, homes = np.unique(
            slices * width + np.where(is_other, width - 1, communities), return_inverse=True
        )
        shown = np.where(keys % width == width - 1, OTHERS, keys % width)
        return cls(flows, Blocks(keys // width, shown, np.bincount(homes, sizes).astype(np.int64)), homes)

    @property
    def slices(self) -> Slices:
        return self.flows.slices

    @cached_property
    def columns(self) -> list[Int64s]:
        starts = np.searchsorted(self.blocks.slices, np.arange(1, len(self.slices)))
        return np.split(np.arange(len(self.blocks.sizes)), starts)

    @cached_property
    def ribbons(self) -> Ribbons:
        sources, targets, sizes = self.flows.ribbons
        return self._gathered(self.homes[sources], self.homes[targets], sizes)

    def ribbons_of(self, copies: Int64s) -> Ribbons:
        """Those of some nodes, given all their copies."""
        is_chosen = np.zeros(len(self.flows.membership), bool)
        is_chosen[copies] = True
        steps = self.slices.steps[is_chosen[self.slices.steps[:, 0]]]
        return self._gathered(self.blocks_of(steps[:, 0]), self.blocks_of(steps[:, 1]), None)

    def blocks_of(self, copies: Integers) -> Int64s:
        return self.homes[self.flows.block_of_copy[copies]]

    def copies_in_block(self, block: int) -> Int64s:
        copies = self.slices.copies_in(int(self.blocks.slices[block]))
        return np.asarray(copies[self.blocks_of(copies) == block])

    def copies_in_ribbon(self, ribbon: int) -> Int32s:
        """(k, 2): each of its nodes in the earlier slice and in the later."""
        steps = self.slices.steps
        steps = steps[self.blocks_of(steps[:, 0]) == self.ribbons.sources[ribbon]]
        return np.asarray(steps[self.blocks_of(steps[:, 1]) == self.ribbons.targets[ribbon]])

    def between(self, sources: Int64s, targets: Int64s) -> Float64s:
        """The ribbons between two ranges of blocks, as a matrix."""
        matrix = np.zeros((len(sources), len(targets)))
        if matrix.size:
            span = slice(*np.searchsorted(self.ribbons.sources, (sources[0], sources[-1] + 1)))
            rows, columns, sizes = (each[span] for each in self.ribbons)
            is_in = columns <= targets[-1]
            matrix[rows[is_in] - sources[0], columns[is_in] - targets[0]] = sizes[is_in]
        return matrix

    def _gathered(self, sources: Int64s, targets: Int64s, sizes: Int64s | None) -> Ribbons:
        count = len(self.blocks.sizes)
        keys, owners = np.unique(sources * count + targets, return_inverse=True)
        return Ribbons(keys // count, keys % count, np.bincount(owners, sizes).astype(np.int64))

    def _places(self) -> Float64s:
        """For each block, a place that its community has in every slice."""
        communities, owners = np.unique(self.blocks.communities, return_inverse=True)
        totals = np.bincount(owners, self.blocks.sizes) * (communities != OTHERS)
        ranks = np.minimum(np.argsort(np.argsort(-totals, stable=True)), _MOST_PLACED)[owners]
        exchanges, (sources, targets, sizes) = np.zeros((ranks.max() + 1,) * 2), self.ribbons
        is_own = self.blocks.communities != OTHERS
        np.add.at(exchanges, (ranks[sources], ranks[targets]), sizes * (is_own[sources] & is_own[targets]))
        return np.asarray(spectral_places(exchanges)[ranks])
