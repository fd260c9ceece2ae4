"""Moves that were chosen beforehand. A plain run has none, and so need not compile this."""

from guiapp.quality.visiting import weight_if_same
from guiapp.runtime.arrays import Float64s, Out, UInt32s
from guiapp.runtime.kernels import kernel


@kernel
def follow_moves(
    offsets: UInt32s,
    neighbours: UInt32s,
    weights: Float64s,
    communities: Out[UInt32s],
    moved: UInt32s,
    sources: Out[UInt32s],
    targets: UInt32s,
    source_links: Out[Float64s],
    target_links: Out[Float64s],
) -> None:
    """Make the moves, noting where each node came from, and its weight to there and to its target."""
    weighted = len(weights) > 0
    for index in range(len(moved)):
        aggregate, target = moved[index], targets[index]
        home, to_home, to_target = communities[aggregate], 0.0, 0.0
        for slot in range(offsets[aggregate], offsets[aggregate + 1]):
            community, weight = communities[neighbours[slot]], weights[slot] if weighted else 1.0
            to_home += weight_if_same(weight, community, home)
            to_target += weight_if_same(weight, community, target)
        sources[index], source_links[index], target_links[index] = home, to_home, to_target
        communities[aggregate] = target
