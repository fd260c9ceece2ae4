"""A node attribute as categories or as numbers, ready for arithmetic and for drawing."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from guiapp.graph.scoring import AttributeKind
from guiapp.runtime.arrays import Bools, Float64s, Int32s, Int64s, Integers


@dataclass(frozen=True, eq=False)
class Categories:
    kind: ClassVar = AttributeKind.CATEGORY
    name: str
    codes: Int32s
    """For each node, an index into `values`, or −1 if it has none."""
    values: tuple[str, ...]
    """In their natural order. They are those of the whole graph, so a filter may leave some unused."""

    @cached_property
    def present(self) -> Bools:
        return self.codes >= 0

    @cached_property
    def counts(self) -> Int64s:
        """Of the nodes with each value."""
        return np.bincount(self.codes[self.present], minlength=len(self.values))

    @cached_property
    def missing(self) -> int:
        return len(self.codes) - int(self.present.sum())

    def among(self, nodes: Integers) -> Categories:
        return replace(self, codes=self.codes[nodes])


@dataclass(frozen=True, eq=False)
class Numbers:
    kind: ClassVar = AttributeKind.NUMBER
    name: str
    numbers: Float64s
    """For each node. NaN marks one without a value, and all others are finite."""

    @cached_property
    def present(self) -> Bools:
        return ~np.isnan(self.numbers)

    @cached_property
    def missing(self) -> int:
        return len(self.numbers) - int(self.present.sum())

    @cached_property
    def order(self) -> Int64s:
        """The nodes that have a value, from the lowest to the highest."""
        return np.argsort(self.numbers, kind="stable")[: len(self.numbers) - self.missing]

    @cached_property
    def ranks(self) -> Float64s:
        """From 1, among the nodes that have a value. Equal values share the mean of their ranks."""
        ordered = self.numbers[self.order]
        starts = np.flatnonzero(np.diff(ordered, prepend=-np.inf))
        ties = np.diff(starts, append=len(ordered))
        ranks = np.full(len(self.numbers), np.nan)
        ranks[self.order] = np.repeat(starts + (ties + 1) / 2, ties)
        return ranks

    def among(self, nodes: Integers) -> Numbers:
        return replace(self, numbers=self.numbers[nodes])


type Attribute = Categories | Numbers


def number_text(value: float) -> str:
    """A value as a table would hold it: a year has no comma, and a whole number no point."""
    if abs(value) >= 1000 and abs(value) < 1e15:
        return f"{value:.1f}".removesuffix(".0")
    return f"{value:.4g}"
