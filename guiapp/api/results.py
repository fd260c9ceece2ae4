"""What the checks give a script: their results, with the caller's nodes, a summary and a table."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
lazy import pandas as pd

from guiapp.analysis.comparison import Comparison
from guiapp.analysis.null_test import NullTest
from guiapp.analysis.stability import Stability
from guiapp.analysis.sweep import Sweep
from guiapp.api.phrases import counted_communities, score_text
from guiapp.graph.frames import node_frame, node_series
from guiapp.model.operations.describe import Description
from guiapp.quality.registry import objective_named
from guiapp.runtime.arrays import Int32s, Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.summary import MOST_ROWS, Summarised, Summary
from guiapp.runtime.text import counted, format_q


def fields_of(result: Any) -> dict[str, Any]:
    return {each.name: getattr(result, each.name) for each in fields(result)}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SignificanceResult(Summarised, NullTest):
    def to_pandas(self) -> pd.Series:
        """The score of each rewiring."""
        return pd.Series(self.null_values, name="score", copy=True).rename_axis("rewiring")

    def _summary(self) -> Summary:
        chance = f"{format_q(self.null_mean)} ± {format_q(self.null_std)}"
        facts = [
            score_text(self.objective, self.score),
            f"against {chance} in {counted(self.samples, 'rewiring')}",
            f"p = {self.p_value:.2g}",
        ]
        return Summary("Significance", facts, notes=[self.verdict])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SweepResult(Summarised, Sweep):
    def to_pandas(self) -> pd.DataFrame:
        """A row for each resolution."""
        names = ("resolution", "communities", "score", "modularity")
        columns = {name: [getattr(point, name) for point in self.points] for name in names}
        return pd.DataFrame(columns).set_index("resolution")

    def _summary(self) -> Summary:
        first, last, ranges = self.points[0], self.points[-1], self.stable_ranges
        facts = [
            f"{counted(len(self.points), 'resolution')} from {first.resolution:g} to {last.resolution:g}",
            f"{first.communities:,} to {counted_communities(last.communities)}",
            counted(len(ranges), "stable range"),
        ]
        columns = {name: [getattr(each, name) for each in ranges] for name in ("low", "high", "communities")}
        return Summary("Sweep", facts, columns)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class StabilityResult(Summarised, Stability):
    names: Sequence[Hashable]

    def to_pandas(self) -> pd.DataFrame:
        """Each node's community in the consensus, and its firmness."""
        return node_frame(self.names, {"community": self.consensus, "firmness": self.firmness})

    def _summary(self) -> Summary:
        doubtful = self.doubtful
        facts = [
            f"{counted_communities(self.communities)} in the consensus of {counted(self.runs, 'run')}",
            score_text(self.objective, self.score),
            f"agreement {self.agreement:.2f}",
            counted(len(doubtful), "doubtful node"),
        ]
        shown = doubtful[:MOST_ROWS]
        columns: dict[str, Sequence[object]] = {
            "doubtful node": [str(self.names[node]) for node in shown.tolist()],
            "community": self.consensus[shown].tolist(),
            "firmness": self.firmness[shown].tolist(),
        }
        return Summary("Stability", facts, columns, len(doubtful) - len(shown))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ComparisonResult(Summarised, Comparison):
    names: Sequence[Hashable]

    def to_pandas(self) -> pd.DataFrame:
        """For each node that both cover, its two communities and whether they are counterparts."""
        columns = {
            "first": self.first.numbers[self.first.membership],
            "second": self.second.numbers[self.second.membership],
            "differs": np.isin(self.nodes, self.differing),
        }
        return node_frame([self.names[node] for node in self.nodes.tolist()], columns)

    def _summary(self) -> Summary:
        facts = [
            *(f"{name.upper()} = {format_q(getattr(self, name))}" for name in ("nmi", "ami", "ari")),
            f"differing on {len(self.differing):,} of {counted(self.shared_nodes, 'node')}",
        ]
        return Summary("Comparison", facts)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ObjectiveOpinion(Summarised):
    names: Sequence[Hashable] = field(repr=False)
    objective: str
    resolution: float | None
    score: float
    communities: int
    membership: Int32s
    ami: float
    """With the partition that was given."""
    differing: Int64s
    notes: tuple[str, ...]

    def to_pandas(self) -> pd.Series:
        return node_series(self.names, self.membership)

    def _summary(self) -> Summary:
        facts = [
            counted_communities(self.communities),
            score_text(self.objective, self.score),
            f"AMI = {format_q(self.ami)}",
        ]
        return Summary(objective_named(self.objective).label, facts, notes=self.notes)


class SecondOpinion(Summarised, dict[str, ObjectiveOpinion]):
    """By the name of the objective."""

    def to_pandas(self) -> pd.DataFrame:
        """Each node's community under each objective."""
        names = next(iter(self.values())).names
        return node_frame(names, {name: each.membership for name, each in self.items()})

    def _summary(self) -> Summary:
        facts = [f"{name} finds {counted_communities(each.communities)}" for name, each in self.items()]
        names = ("objective", "communities", "score", "ami")
        columns = {name: [getattr(each, name) for each in self.values()] for name in names}
        notes = [f"{name}: {note}" for name, each in self.items() for note in each.notes]
        return Summary("Second opinion", facts, columns, notes=notes)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DescriptionResult(Summarised, Description):
    names: Sequence[Hashable]

    def to_pandas(self, table: str = "nodes") -> pd.DataFrame:
        """One of "nodes", "communities" and "attributes", with its first column as the index."""
        if table == "nodes":
            return node_frame(self.names, {name: self.nodes[name] for name in self.nodes.column_names[1:]})
        if table not in ("communities", "attributes"):
            raise CoterieError(f"There is no table '{table}'. Choose from: nodes, communities, attributes.")
        frame = getattr(self, table).to_pandas()
        return frame.set_index(frame.columns[0])

    def _summary(self) -> Summary:
        facts = [
            counted(len(self.nodes), "node"),
            counted_communities(len(self.communities)),
            counted(len(self.attributes), "attribute"),
            *(f"{name} is an estimate" for name in self.estimates),
        ]
        shown = self.communities.slice(0, MOST_ROWS)
        return Summary("Description", facts, shown.to_pydict(), len(self.communities) - len(shown))
