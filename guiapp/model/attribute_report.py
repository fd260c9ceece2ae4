"""The attributes of a state against a partition, in numbers and in words."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from guiapp.analysis.association import Association, p_equation, rank_attributes
from guiapp.analysis.cross_table import CrossTable
from guiapp.drawing.long_tail import grey_tail
from guiapp.drawing.palette import Styles
from guiapp.formats.values import texts, with_formula_guards
from guiapp.graph.attributes import Numbers, number_text
from guiapp.graph.scoring import AttributeKind
from guiapp.model.state import State
from guiapp.runtime.arrays import Int32s
from guiapp.runtime.text import counted, format_q, one_line, percent
from guiapp.runtime.work import Job, Progress

_BRIEF_ROWS, _FULL_ROWS, _MOST_COLUMNS = 12, 2000, 300
_NOTABLE_P, _NOTABLE_EFFECT, _MOST_FINDINGS = 0.05, 0.05, 3
_MOST_IN_METHODS = 5
_EFFECTS = frozendict(
    {
        AttributeKind.CATEGORY: "adjusted mutual information (AMI) for categories",
        AttributeKind.NUMBER: "Kruskal and Wallis's H for numbers",
    }
)


class Ranking(NamedTuple):
    associations: list[Association]
    membership: Int32s
    seed: int


@dataclass(frozen=True, eq=False)
class AttributeReport:
    ranking: Ranking
    chosen: Association
    brief: CrossTable
    full: CrossTable
    styles: Styles
    findings: list[str]
    """Of the chosen attribute, and then of the leading others."""

    def row_names(self, table: CrossTable) -> list[str]:
        names = [one_line(self.styles.name(each), 200) for each in table.rows.groups.tolist()]
        return [*names, *([f"{table.rows.pooled:,} others"] if table.rows.pooled else []), "Whole graph"]

    @property
    def statistics(self) -> str:
        return " · ".join(_statistics(self.chosen))

    def text_rows(self) -> list[list[str]]:
        """The full table with its headings, as a spreadsheet may take it."""
        table = self.full
        headings = ["Community", "Nodes", *table.headings, "No value"]
        rows = [_guarded([one_line(each, 200) for each in headings])]
        columns = _guarded(self.row_names(table)), table.sizes.tolist(), table.cells.tolist(), table.present
        for name, size, cells, present in zip(*columns, strict=True):
            numbers = size, *cells, size - present
            rows.append([name, *("" if math.isnan(each) else f"{each:.15g}" for each in numbers)])
        return rows


def report_on_attributes(
    state: State, membership: Int32s, styles: Styles, wanted: str | None, known: Ranking | None = None
) -> Job[AttributeReport | None]:
    """Of the attribute `wanted`, or else the leading one. None if there are only identifiers."""
    yield Progress("Reading the attributes")
    attributes = state.attributes.described()
    if not attributes:
        return None
    if (
        known is None
        or known.membership is not membership
        or known.seed != state.seed
        or {each.attribute for each in known.associations} != set(attributes)
    ):
        ranked = yield from rank_attributes(attributes, membership, state.seed, spare_cores=1)
        known = Ranking(ranked, membership, state.seed)
    chosen = next(
        (each for each in known.associations if each.attribute.name == wanted), known.associations[0]
    )
    sizes = np.bincount(membership)
    brief_rows = min(_BRIEF_ROWS, int(np.count_nonzero(sizes[~grey_tail(sizes)])) + 1)
    brief, full = (
        CrossTable.of(chosen.attribute, membership, rows, _MOST_COLUMNS) for rows in (brief_rows, _FULL_ROWS)
    )
    findings = [_finding(chosen, brief, styles)]
    for each in known.associations[:_MOST_FINDINGS]:
        if (
            each is not chosen
            and each.p_value <= _NOTABLE_P
            and each.effect - each.by_chance >= _NOTABLE_EFFECT
        ):
            yield Progress("Reading the attributes")
            table = CrossTable.of(each.attribute, membership, brief_rows, _MOST_COLUMNS)
            findings.append(_finding(each, table, styles))
    return AttributeReport(known, chosen, brief, full, styles, list(filter(None, findings)))


def describe_ranking(state: State, membership: Int32s) -> Job[str]:
    """For a methods paragraph. Empty if there is nothing to rank."""
    yield Progress("Reading the attributes")
    attributes = state.attributes.described()
    if not attributes or np.count_nonzero(np.bincount(membership)) < 2:
        return ""
    leading = (yield from rank_attributes(attributes, membership, state.seed))[:_MOST_IN_METHODS]
    kinds = {each.kind for each in attributes}
    measures = " and ".join(words for kind, words in _EFFECTS.items() if kind in kinds)
    results = "; ".join(
        f"'{one_line(each.attribute.name)}', {', '.join(_statistics(each))}" for each in leading
    )
    which = "results" if len(leading) == len(attributes) else f"{len(leading)} largest effects"
    return (
        f"The partition was set against {counted(len(attributes), 'node attribute')}, by {measures}, with "
        "p-values that treat nodes as exchangeable and are not adjusted for multiple tests. "
        f"The {which} were: {results}."
    )


def _statistics(association: Association) -> list[str]:
    missing = association.attribute.missing
    effect = f"AMI = {format_q(association.effect, 2)}"
    if isinstance(association.attribute, Numbers):
        effect = f"H/(n − 1) = {association.effect:.2f} ({association.by_chance:.2f} by chance)"
    left_out = [f"{counted(missing, 'node')} without a value left out"] if missing else []
    return [effect, p_equation(association.p_value), *left_out]


def _finding(association: Association, table: CrossTable, styles: Styles) -> str:
    attribute = one_line(table.attribute.name)
    if len(table.rows) == 1:
        return "There is one community. Find communities to test the attributes against."
    if association.p_value > _NOTABLE_P:
        return f"The communities differ in {attribute} no more than they might by chance."
    if table.most_telling is None:
        return ""
    row, column = table.most_telling
    name = one_line(styles.name(int(table.rows.groups[row])))
    own, whole = table.cells[row, column], table.cells[-1, column]
    if table.columns is None:
        stands = "a higher" if own > whole else "a lower" if own < whole else "another spread of"
        medians = f"median {number_text(own)}, against {number_text(whole)} overall"
        return f"{name} has {stands} {attribute}: {medians}."
    return (
        f"In {name}, {attribute} is {one_line(table.headings[column])} for "
        f"{percent(own / table.present[row])}, against {percent(whole / table.present[-1])} overall."
    )


def _guarded(cells: list[str]) -> list[str]:
    guarded: pa.Array = with_formula_guards(texts(cells))
    return list(guarded.to_pylist())
