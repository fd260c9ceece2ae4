"""A move's change of score as a sum to check by hand. Worked out as printed, it gives the printed result."""

import math
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from guiapp.graph.partition import Move
from guiapp.quality.cpm import ConstantPotts
from guiapp.quality.modularity import Modularity
from guiapp.quality.objective import Objective, WorkingColumn
from guiapp.quality.pairwise import PairwiseObjective
from guiapp.runtime.arrays import Float64s
from guiapp.runtime.text import MINUS

_MOST_EXTRA_DIGITS = 16


class Arithmetic(NamedTuple):
    working: str
    """As in "ΔQ = (2 − 0.23) / 78 = +0.0227"."""
    note: str
    """Where its numbers come from."""


class _Printed(NamedTuple):
    text: str
    value: Decimal
    """What a reader gets from the text."""


def formula(objective: Objective, *, is_alone: bool) -> str:
    """How a change will be worked out, without its numbers."""
    symbol = objective.symbol
    if not isinstance(objective, PairwiseObjective):
        return f"Δ{symbol} = {symbol} after {MINUS} {symbol} before"
    found = objective.weight_title.lower()
    is_potts = isinstance(objective, ConstantPotts)
    surplus = f"({found} {MINUS} {'needed' if is_potts else 'expected'})"
    change = surplus if is_alone else f"{surplus} there {MINUS} the same here"
    if is_potts:
        return f"Δ{symbol} = {change}"
    return f"Δ{symbol} = {change if is_alone else f'[{change}]'} / {_number(objective.scale, 4).text}"


def givens(objective: Objective, move: Move) -> tuple[WorkingColumn, ...]:
    """What can be read off the graph for each community, before any gain is worked out."""
    links = WorkingColumn("Net" if objective.network.signed else objective.weight_title, move.links)
    if (degrees := _degrees(objective, move)) is not None:
        return links, WorkingColumn(_degree_word(objective).capitalize(), degrees[1])
    return links, WorkingColumn("Nodes", move.sizes.astype(float))


def describe_givens(objective: Objective, move: Move) -> str:
    if (degrees := _degrees(objective, move)) is None or not isinstance(objective, Modularity):
        return ""
    word, own, ends = _degree_word(objective), _number(degrees[0], 4), _number(2 * objective.scale, 4)
    resolution = "" if objective.resolution == 1 else f"{objective.resolution:g} × "
    return f"Chance expects {resolution}{own.text} × the community’s {word} / {ends.text}."


def describe_option(objective: Objective, move: Move, community: int) -> str:
    """What `describe_givens` leaves to be looked up, as in "2 edges, degree 17". Empty where it is."""
    if (degrees := _degrees(objective, move)) is None:
        return ""
    links = _number(float(move.links[community]), 4).text
    ties = f"weight {links}" if objective.network.weighted else f"{links} edge{'s' * (links != '1')}"
    return f"{ties}, {_degree_word(objective)} {_number(float(degrees[1][community]), 4).text}"


def _degrees(objective: Objective, move: Move) -> tuple[float, Float64s] | None:
    """The nodes' and each community's, where these alone decide what chance expects."""
    if not isinstance(objective, Modularity) or not objective.is_plain or objective.network.directed:
        return None
    lifted = move.lifted(objective.summands)
    return 2 * float(lifted.own.masses[0][0]), 2 * lifted.rest.masses[0]


def _degree_word(objective: Objective) -> str:
    return "strength" if objective.network.weighted else "degree"


def arithmetic(objective: Objective, move: Move, source: int, target: int) -> Arithmetic:
    """For nodes that go from one community to another. They may be in any now."""
    changes = objective.changes(move, source)
    result = objective.format_change(changes[target])
    if isinstance(objective, PairwiseObjective):
        return _by_pairs(objective, move, source, target, result)
    assert move.home is not None
    before = objective.score(move.origin) - float(changes[move.home])
    symbol, better = objective.symbol, objective.kind.better.title()
    return Arithmetic(
        _difference(objective, before, float(changes[target])),
        f"That is {symbol} after the move, less {symbol} before it. {better} is better.",
    )


def difference(objective: Objective, before: float, after: float) -> str:
    """As in "ΔQ = 0.3617 − 0.2500 = +0.1117"."""
    return _difference(objective, before, after - before if abs(after - before) > objective.rounding else 0.0)


def _difference(objective: Objective, before: float, change: float) -> str:
    def subtraction(extra: int) -> _Printed:
        new, old = (_number(each, objective.decimals - 2 + extra) for each in (before + change, before))
        return _Printed(f"{new.text} {MINUS} {_bracketed(old)}", new.value - old.value)

    _, equation = _coming_out(subtraction, objective.format_change(change))
    return f"Δ{objective.symbol} = {equation} {objective.unit}".rstrip()


def _by_pairs(objective: PairwiseObjective, move: Move, source: int, target: int, result: str) -> Arithmetic:
    links, expected = move.lifted(objective.summands).links, objective.expected_links(move)
    is_potts = isinstance(objective, ConstantPotts)

    def surplus(community: int, extra: int) -> _Printed:
        if move.others_in(community) == 0:
            return _Printed("0", Decimal(0))
        found, chance = _number(links[community], extra), _number(expected[community], extra)
        return _Printed(f"({found.text} {MINUS} {_bracketed(chance)})", found.value - chance.value)

    def change(extra: int) -> _Printed:
        text, value = surplus(target, extra)
        if move.others_in(source):
            lost = surplus(source, extra)
            text, value = f"{text} {MINUS} {lost.text}", value - lost.value
        if is_potts:
            return _Printed(text, value)
        total = _number(objective.scale, extra)
        return _Printed(
            f"{f'[{text}]' if move.others_in(source) else text} / {total.text}", value / total.value
        )

    extra, equation = _coming_out(change, result)

    def side(verb: str, community: int) -> str:
        chance = _number(expected[community], extra).text
        _, product = _coming_out(lambda more: _chance(objective, move, community, more), chance)
        found = objective.describe_links(move, community)
        return f"{verb} {found}, with {product} {'needed' if is_potts else 'expected'}"

    sides = [
        side(verb, each) for verb, each in (("gains", target), ("loses", source)) if move.others_in(each)
    ]
    return Arithmetic(f"Δ{objective.symbol} = {equation}", f"The move {'; '.join(sides)}." if sides else "")


def _chance(objective: PairwiseObjective, move: Move, community: int, extra: int) -> _Printed:
    """The weight to a community that the null model expects, as a sum of products."""
    lifted = move.lifted(objective.summands)
    own, rest = [each[0] for each in lifted.own.masses], [each[community] for each in lifted.rest.masses]
    resolution = _number(objective.resolution, extra, padded=False)
    if isinstance(objective, ConstantPotts):
        ours, theirs = _number(own[0], extra), _number(rest[0], extra)
        return _Printed(
            f"{resolution.text} × {ours.text} × {theirs.text}", resolution.value * ours.value * theirs.value
        )
    terms = []
    for first, second, total in objective.null_model.products:
        # A mass that stands for both ends of an edge is half of a degree.
        both_ways = [(own[first], rest[second], total), (own[second], rest[first], total)]
        terms += [(2 * own[first], 2 * rest[first], 2 * total)] if first == second else both_ways
    texts, value = [], Decimal(0)
    for one, other, total in [each for each in terms if each[0] and each[1]] or terms[:1]:
        ours, theirs, whole = (_number(abs(each), extra) for each in (one, other, total))
        texts.append(f"{MINUS if total < 0 else '+'} {ours.text} × {theirs.text} / {whole.text}")
        value += (ours.value * theirs.value / whole.value).copy_sign(Decimal(total))
    text = " ".join(texts).removeprefix("+ ")
    if objective.resolution == 1:
        return _Printed(text, value)
    is_sum = len(texts) > 1 or text.startswith(MINUS)
    return _Printed(f"{resolution.text} × {f'({text})' if is_sum else text}", resolution.value * value)


def _coming_out(expression: Callable[[int], _Printed], result: str) -> tuple[int, str]:
    """The fewest extra digits with which an expression rounds to the result, and that equation."""
    wanted = _read(result)
    half = Decimal(5).scaleb(int(wanted.as_tuple().exponent) - 1)
    for extra in range(_MOST_EXTRA_DIGITS):
        # A result without decimals is given as exact.
        if abs((printed := expression(extra)).value - wanted) <= (half if "." in result else half / 100):
            return extra, f"{printed.text} = {result}"
    return 0, f"{expression(0).text} ≈ {result}"


def _number(value: float, extra: int, *, padded: bool = True) -> _Printed:
    """With two decimals or two digits, whichever says more, and `extra` decimals besides."""
    if abs(value) < 1e-300 or math.isclose(value, round(value), rel_tol=1e-13):
        text = f"{value:z,.0f}" if abs(value) < 1e15 else f"{value:.{2 + extra}e}"
    elif abs(value) < 1e-6:
        text = f"{value:.{1 + extra}e}"
    else:
        text = f"{value:,.{max(2 + extra, 1 - math.floor(math.log10(abs(value))) + max(extra - 2, 0))}f}"
        if not padded or math.isclose(float(_read(text)), value, rel_tol=1e-13):
            text = text.rstrip("0").rstrip(".")
    return _Printed(MINUS + text[1:] if text.startswith("-") else text, _read(text))


def _read(text: str) -> Decimal:
    return Decimal(text.replace(MINUS, "-").replace(",", ""))


def _bracketed(number: _Printed) -> str:
    return f"({number.text})" if number.value < 0 else number.text
