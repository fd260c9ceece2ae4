"""Each node's neighbours, in compressed sparse rows."""

from dataclasses import dataclass

import numpy as np

from guiapp.runtime.arrays import Int32s, Int64s, Integers, UInt32s, frozen


@dataclass(frozen=True, eq=False)
class Adjacency:
    """Every edge but a self-loop fills two slots, one at each end."""

    offsets: UInt32s
    """The slots of node i are `offsets[i]:offsets[i + 1]`."""
    neighbours: UInt32s
    edge_of_slot: UInt32s

    @classmethod
    def of(cls, edges: Int32s, node_count: int) -> Adjacency:
        """A node's slots go by edge: first those where it is the second end, and then the others."""
        between = np.flatnonzero(edges[:, 0] != edges[:, 1])
        # Owner, end and edge are packed into one number, so that a plain sort does all the moving.
        slots = np.ascontiguousarray(edges.take(between, axis=0).T[::-1], np.int64)
        slots <<= 32
        slots |= between
        slots[1] |= 2**31
        slots = slots.ravel()
        slots.sort()
        offsets = np.zeros(node_count + 1, np.uint32)
        offsets[1:] = np.cumsum(np.bincount(slots >> 32, minlength=node_count))
        neighbours = (slots >> 32).astype(np.uint32)
        slots &= 2**31 - 1
        neighbours ^= (edges[:, 0] ^ edges[:, 1]).astype(np.uint32).take(slots)
        arrays = offsets, neighbours, slots.astype(np.uint32)
        for array in arrays:
            frozen(array)
        return cls(*arrays)

    def slots_of(self, nodes: Integers) -> tuple[Int64s, Int64s]:
        """All the slots of some nodes, and the node that owns each."""
        starts = self.offsets[nodes].astype(np.int64)
        counts = self.offsets[nodes + 1] - starts
        slots = np.arange(counts.sum()) + np.repeat(starts - (np.cumsum(counts) - counts), counts)
        return slots, np.repeat(nodes, counts).astype(np.int64)
