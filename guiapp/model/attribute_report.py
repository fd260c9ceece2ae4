"""The attributes of a state against a partition, in numbers and in words."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from guiapp.analysis.association import Association, p_text, rank_attributes
from guiapp.analysis.cross_table import CrossTable
from guiapp.drawing.palette import Styles
from guiapp.formats.values import texts, with_formula_guards
from guiapp.graph.attributes import Numbers, number_text
from guiapp.model.state import State
from guiapp.runtime.arrays import Int32s
from guiapp.runtime.text import counted, format_q, one_line
from guiapp.runtime.work import Job, Progress

_BRIEF_ROWS, _FULL_ROWS, _MOST_COLUMNS = 12, 2000, 300
_NOTABLE_P = 0.05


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

    def row_names(self, table: CrossTable) -> list[str]:
        names = [one_line(self.styles.name(each), 200) for each in table.rows.groups.tolist()]
        return [*names, *([f"{table.rows.pooled:,} others"] if table.rows.pooled else []), "Whole graph"]

    @property
    def statistics(self) -> str:
        chosen, p = self.chosen, p_text(self.chosen.p_value)
        effect = f"AMI = {format_q(chosen.effect, 2)}"
        if isinstance(chosen.attribute, Numbers):
            effect = f"H/(n − 1) = {chosen.effect:.2f} ({chosen.by_chance:.2f} by chance)"
        missing = chosen.attribute.missing
        left_out = f" · {counted(missing, 'node')} without a value left out" if missing else ""
        return f"{effect} · p {p if p.startswith('<') else f'= {p}'}{left_out}"

    @property
    def finding(self) -> str:
        table = self.brief
        if len(table.rows) == 1:
            return "There is one community. Find communities to test the attributes against."
        if self.chosen.p_value > _NOTABLE_P:
            return "The communities differ in this no more than chance would allow."
        if table.most_telling is None:
            return ""
        row, column = table.most_telling
        name, own, whole = (
            one_line(self.row_names(table)[row]),
            table.cells[row, column],
            table.cells[-1, column],
        )
        if table.columns is None:
            stands = "higher" if own > whole else "lower" if own < whole else "apart"
            medians = f"median {number_text(own)}, against {number_text(whole)}"
            return f"{name} stands {stands} in {one_line(table.attribute.name)}: {medians} overall."
        shares = f"{own / table.present[row]:.0%} {one_line(table.headings[column])}"
        return f"{name} is {shares}, against {whole / table.present[-1]:.0%} overall."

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
        known = Ranking(
            (yield from rank_attributes(attributes, membership, state.seed)), membership, state.seed
        )
    chosen = next(
        (each for each in known.associations if each.attribute.name == wanted), known.associations[0]
    )
    brief, full = (
        CrossTable.of(chosen.attribute, membership, rows, _MOST_COLUMNS) for rows in (_BRIEF_ROWS, _FULL_ROWS)
    )
    report = AttributeReport(known, chosen, brief, full, styles)
    report.finding  # noqa: B018 (what it needs is cached here, off the GUI thread)
    return report


def _guarded(cells: list[str]) -> list[str]:
    guarded: pa.Array = with_formula_guards(texts(cells))
    return list(guarded.to_pylist())
