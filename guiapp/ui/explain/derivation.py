"""From Q by pair to Q by community, in steps, each with its reason and the graph's own numbers."""

from typing import NamedTuple

from guiapp.analysis.sorted_matrix import matrix_total
from guiapp.graph.partition import Partition
from guiapp.quality.modularity import Modularity
from guiapp.quality.working import chance_within
from guiapp.runtime.arrays import Float64s
from guiapp.runtime.text import MINUS
from guiapp.ui.explain import formulas
from guiapp.ui.explain.equations import (
    added,
    added_over_communities,
    amount,
    equation,
    gamma,
    less,
    operand,
    result,
)
from guiapp.ui.explain.pair_notation import pair_notation
from guiapp.ui.explain.typeset import (
    Box,
    Part,
    beside,
    bracketed,
    fraction,
    operator,
    scripted,
    space,
    summation,
    variable,
)

_MOST_DEGREES = 6


class Step(NamedTuple):
    title: str
    reason: str
    symbols: list[Box]
    numbers: list[Box]
    community: int | None = None
    """The one that the numbers are for, if they are not the whole graph's."""


def derivation(partition: Partition, objective: Modularity, example: int) -> list[Step]:
    """The steps that concern one community have the numbers of `example`."""
    network, notation, total = partition.network, pair_notation(objective), matrix_total(objective)
    count, twice = network.node_count, "" if network.directed else "2"
    q, adjacency, equals = variable("Q"), variable("A", "ij"), operator("=")
    factor, score = fraction("1", beside(twice, variable("m"))), result(objective, objective.score(partition))
    each, within = summation(variable("c"), ""), _over("i", "j")
    found, shares = objective.found(partition), objective.shares(partition)
    by_pair, by_community = (
        formulas.by_pair(partition, objective),
        formulas.by_community(partition, objective),
    )

    def of_q(*parts: Part) -> list[Box]:
        return equation(q, beside(*parts))

    def in_numbers(addends: Box) -> list[Box]:
        return equation(q, "", beside(fraction(addends, amount(total)), score))[1:]

    def split_share(community: int) -> Box:
        chance = amount(_chance(partition, objective, community), total / objective.scale)
        return bracketed("()", amount(found[community], total), *less(objective.resolution), operand(chance))

    kept = int((partition.sizes.astype(object) ** 2).sum())
    size = "weight" if network.weighted else "number"
    term = bracketed("[]", adjacency, operator(MINUS), gamma(), notation.expected)
    sums = bracketed("[]", within, adjacency, operator(MINUS), gamma(), within, notation.expected)
    inside = amount(found[example], objective.scale)
    loops = " A loop lies on the diagonal, where A is twice its weight." if network.loops.any() else ""
    blocks = added_over_communities(partition, lambda c: beside(operand(amount(shares[c], total))))
    return [
        Step(
            "Start from the pairs",
            f"Each of the {count:,} × {count:,} ordered pairs has a term: what links it, less what chance "
            f"expects. Here {notation.legend}, and {twice}m = {amount(total)}.",
            by_pair[:1],
            by_pair[1:],
        ),
        Step(
            "Keep the pairs that share a community",
            f"δ is 0 for every other pair. That leaves {kept:,} of the {count**2:,}, and they fall into one "
            "block for each community, so each block can be added up by itself.",
            of_q(factor, each, within, term),
            in_numbers(blocks),
        ),
        Step(
            "Split each block in two",
            "A sum of differences is the difference of the sums. γ is the same for every pair, so it comes "
            "out in front.",
            of_q(factor, each, sums),
            in_numbers(added_over_communities(partition, split_share)),
        ),
        Step(
            "The first sum counts the links inside",
            f"Each arc inside c is in its block once, so the sum is L, the {size} of those arcs."
            if network.directed
            else "Each edge inside c is in its block twice, as i, j and as j, i. So the sum is twice L, "
            f"the {size} of those edges.{loops}",
            [beside(within, adjacency, equals, twice, variable("L", "c"))],
            [beside(inside)]
            if network.directed
            else [beside("2", operator("×"), operand(inside), equals, amount(found[example], total))],
            example,
        ),
        (_product_step if objective.is_plain else _layered_step)(partition, objective, example),
        Step(
            "Put both back",
            f"Divide each by {twice}m{', and the 2 cancels' if twice else ''}. This is Q by community, and "
            "its value is the one that the pairs gave.",
            [*of_q(factor, each, _put_back(objective)), by_community[0]],
            by_community[1:],
        ),
    ]


def _product_step(partition: Partition, objective: Modularity, example: int) -> Step:
    network, members = partition.network, partition.members(example)
    out, in_ = ("out", "in") if network.directed else ("", "")
    ends, equals = 1 if network.directed else 2, operator("=")
    first, second = variable("k", "i", out), variable("k", "j", in_)
    outs, ins = ends * network.outs[members], ends * network.ins[members]
    factors = (bracketed("()", _over(index), k) for index, k in (("i", first), ("j", second)))
    degree = "weighted degree" if network.weighted else "degree"
    numbers = beside(
        *(_sum_of(outs), operator("×"), _sum_of(ins), equals),
        *(amount(outs.sum()), operator("×"), amount(ins.sum()), equals, amount(outs.sum() * ins.sum())),
    )
    return Step(
        "The second sum is a product",
        f"Every member’s {degree}{' out' * network.directed} meets every member’s {degree}"
        f"{' in' * network.directed} once, which is what multiplying out two brackets gives. Each bracket "
        f"is a total, D. The divisor, {'' if network.directed else '2'}m, is the same for every pair.",
        [beside(_over("i", "j"), first, space(0.1), second, equals, *factors, equals, _totals(objective))],
        [numbers],
        example,
    )


def _layered_step(partition: Partition, objective: Modularity, example: int) -> Step:
    directed, chance = partition.network.directed, _chance(partition, objective, example)
    doubled = beside("2", operator("×"), operand(amount(chance)), operator("="), amount(2 * chance))
    return Step(
        "The second sum needs only totals",
        "For each sign and each side, chance gives a pair one member’s degree times the other’s, over a "
        "total. Adding over the block multiplies the community’s totals of those degrees instead, which "
        f"gives P, the weight expected inside{'' if directed else ', once for each order of a pair'}.",
        [
            beside(
                _over("i", "j"),
                variable("P", "ij"),
                operator("="),
                "" if directed else "2",
                variable("P", "c"),
            )
        ],
        [beside(amount(chance)) if directed else doubled],
        example,
    )


def _put_back(objective: Modularity) -> Box:
    twice = "" if objective.network.directed else "2"
    chance = (
        fraction(_totals(objective), beside(twice, variable("m")))
        if objective.is_plain
        else beside(twice, variable("P", "c"))
    )
    return bracketed("[]", twice, variable("L", "c"), operator(MINUS), gamma(), chance)


def _chance(partition: Partition, objective: Modularity, community: int) -> float:
    """The weight expected inside, before γ."""
    terms = chance_within(objective, partition, community)
    return sum(first * second / total for first, second, total in terms)


def _totals(objective: Modularity) -> Box:
    if objective.network.directed:
        return beside(variable("D", "c", "out"), space(0.1), variable("D", "c", "in"))
    return scripted(variable("D"), variable("c"), "2")


def _over(*indices: str) -> Box:
    listed = [part for index in indices for part in (",", variable(index))][1:]
    return summation(beside(*listed, "∈", variable("c")), "")


def _sum_of(degrees: Float64s) -> Box:
    is_long = len(degrees) > _MOST_DEGREES
    shown = list(map(amount, (degrees[[0, 1, 2, -1]] if is_long else degrees).tolist()))
    return bracketed("()", added([*shown[:-1], "…", shown[-1]] if is_long else shown))
