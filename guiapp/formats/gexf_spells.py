"""When the nodes and edges of a dynamic GEXF graph are there. A bound that is not given is infinite."""

import math
from itertools import pairwise
from typing import NamedTuple

from guiapp.formats.xml_stream import Attributes


class Bound(NamedTuple):
    number: float
    date: str
    """Dates are written so that they sort as text."""
    shift: int
    """1 for an open start and −1 for an open end, which lie just inside their times."""

    @classmethod
    def of(cls, text: str, shift: int = 0) -> Bound:
        try:
            return cls(float(text), "", shift)
        except ValueError:
            return cls(0.0, text, shift)

    def __str__(self) -> str:
        return self.date or repr(self.number).replace("inf", "Infinity")


class Spell(NamedTuple):
    start: Bound
    end: Bound

    def __str__(self) -> str:
        return f"{'(' if self.start.shift else '['}{self.start}, {self.end}{')' if self.end.shift else ']'}"


ALWAYS = Spell(Bound(-math.inf, "", 0), Bound(math.inf, "", 0))


def spells_in(attributes: Attributes) -> list[Spell]:
    """Empty if the element says nothing of time."""
    if moments := attributes.get("timestamps") or attributes.get("timestamp"):
        return [
            Spell(bound, bound)
            for each in moments.strip("<[]> ").split(",")
            for bound in [Bound.of(each.strip())]
        ]
    if intervals := attributes.get("intervals"):
        pairs = (each.strip("<[]> ").partition(",") for each in intervals.split(";"))
        return [Spell(Bound.of(start.strip()), Bound.of(end.strip())) for start, _, end in pairs]
    start, end = _bound(attributes, "start", 1), _bound(attributes, "end", -1)
    return [Spell(start or ALWAYS.start, end or ALWAYS.end)] if start or end else []


def shared(*lifetimes: list[Spell]) -> list[Spell]:
    """The times that all have in common. One without spells is always there."""
    common = [ALWAYS]
    for spells in filter(None, lifetimes):
        overlaps = (Spell(max(a.start, b.start), min(a.end, b.end)) for a in common for b in spells)
        common = [each for each in overlaps if each.start <= each.end]
    return common


def in_succession(spells: list[Spell]) -> list[Spell]:
    """An attribute has one value at a time, so each gives way when a later one starts."""
    starts = sorted({each.start for each in spells})
    following = {start: later._replace(shift=later.shift - 1) for start, later in pairwise(starts)}
    return [Spell(start, min(end, following.get(start, end))) for start, end in spells]


def as_time_set(spells: list[Spell]) -> str:
    return f"<{'; '.join(map(str, spells)) or 'empty'}>"


def _bound(attributes: Attributes, name: str, inwards: int) -> Bound | None:
    if text := attributes.get(name):
        return Bound.of(text)
    return Bound.of(text, inwards) if (text := attributes.get(f"{name}open")) else None
