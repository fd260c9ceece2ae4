"""What every generator shares: declaring and checking its parameters, and making a graph of its plan."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from guiapp.graph.graph import SIDE_ATTRIBUTES, Graph, build_graph
from guiapp.graph.provenance import Generated
from guiapp.graph.rows import EdgeRows
from guiapp.graph.scoring import AttributeKind, Settings
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress, finish

MOST_NODES, MOST_EDGES = 200_000, 2_000_000
GROUP_ATTRIBUTE = "group"
TIME_COLUMN = "time"
Values = Mapping[str, Any]


@dataclass(frozen=True)
class Parameter:
    """The default gives the kind: a whole number, any number, or a list of whole numbers."""

    name: str
    label: str
    default: int | float | tuple[int, ...]
    least: int
    most: int
    decimals: int = 2
    """That a dialog offers for a number that need not be whole."""

    def check(self, value: object) -> None:
        is_list = isinstance(self.default, tuple)
        numbers = value if is_list else [value]
        kinds = (int, float) if isinstance(self.default, float) else (int,)
        if not (
            isinstance(numbers, list | tuple)
            and numbers
            and all(type(each) in kinds and self.least <= each <= self.most for each in numbers)
        ):
            kind = (
                "a list of whole numbers" if is_list else "a number" if float in kinds else "a whole number"
            )
            raise CoterieError(f"'{self.name}' must be {kind} from {self.least:,} to {self.most:,}.")


SEED = Parameter("seed", "Seed", 0, 0, 2**31 - 1)


class GraphPlan(NamedTuple):
    """A graph's size, which is known at once, and the work of choosing its edges."""

    nodes: int
    edges: int
    link: Callable[[np.random.Generator], Int64s]
    """It gives the two ends of each edge, and may add its time."""
    group_sizes: Sequence[int] = ()
    weigh: Callable[[np.random.Generator, Int64s], Float64s] = lambda _, ends: np.ones(len(ends))
    side_sizes: tuple[int, int] | None = None
    """Of a two-mode graph: each group's nodes on the first side, and then those on the second."""
    is_expected: bool = False
    """Whether `edges` is only the number to expect."""


@dataclass(frozen=True)
class Generator:
    name: str
    title: str
    description: str
    parameters: tuple[Parameter, ...]
    planner: Callable[..., GraphPlan]
    alternatives: tuple[str, ...] = ()
    """Parameters of which only one is given. The first is the usual one."""

    def plan(self, values: Values) -> GraphPlan:
        """Refuses, quickly, whatever cannot be made."""
        settings = self._settings(values)
        settings.pop(SEED.name, None)
        plan = self.planner(**settings)
        if plan.nodes > MOST_NODES or plan.edges > MOST_EDGES:
            raise CoterieError(
                f"That would be {plan.nodes:,} nodes and {plan.edges:,} edges. The most that can be "
                f"generated is {MOST_NODES:,} nodes and {MOST_EDGES:,} edges, so choose smaller numbers."
            )
        return plan

    def _settings(self, values: Values) -> dict[str, Any]:
        """All that play a part. A value that is left out takes its default."""
        names = [parameter.name for parameter in self.parameters]
        if unknown := [name for name in values if name not in names]:
            raise CoterieError(
                f"The generator '{self.name}' has no parameter '{unknown[0]}'. It takes: {', '.join(names)}."
            )
        settings = {each.name: values.get(each.name, each.default) for each in self.parameters}
        for parameter in self.parameters:
            parameter.check(settings[parameter.name])
        given = [name for name in self.alternatives if name in values] or self.alternatives[:1]
        if len(given) > 1:
            raise CoterieError(f"Give only one of: {', '.join(self.alternatives)}.")
        return {
            name: tuple(each) if isinstance(each, list) else each
            for name, each in settings.items()
            if name in given or name not in self.alternatives
        }

    def generate(self, values: Values) -> Job[Graph]:
        """Nodes are numbered from 1, and so are the groups in their attribute, if the graph has any."""
        plan = self.plan(values)
        yield Progress("Choosing the edges")
        random = np.random.default_rng(values.get(SEED.name, SEED.default))
        ends = plan.link(random)
        yield Progress("Building the graph")
        groups = np.repeat(np.arange(1, len(plan.group_sizes) + 1), np.array(plan.group_sizes, int))
        attributes = {GROUP_ATTRIBUTE: pa.array(groups)} if len(groups) else {}
        if plan.side_sizes:
            sides = np.resize(np.repeat([1, 2], plan.side_sizes), plan.nodes)
            attributes[SIDE_ATTRIBUTES[0]] = pa.array(sides)
        graph = build_graph(
            pa.array(np.arange(1, plan.nodes + 1)),
            EdgeRows(
                ends[:, :2].astype(np.int32),
                plan.weigh(random, ends),
                np.zeros(len(ends), bool),
                attributes={TIME_COLUMN: pa.array(ends[:, 2])} if ends.shape[1] > 2 else {},
            ),
            node_attributes=attributes,
            title=self.title,
        )
        # However many groups there are, their numbers measure nothing.
        kinds = ((GROUP_ATTRIBUTE, AttributeKind.CATEGORY),) if len(groups) else ()
        labels = {each.name: each.label for each in self.parameters}
        step = Generated(self.title, {labels[name]: each for name, each in self._settings(values).items()})
        return replace(graph, settings=Settings(attribute_kinds=kinds), provenance=(step,))

    def make(self, **values: Any) -> Graph:
        return finish(self.generate(values))
