"""How a result shows itself: in one line at a prompt, and with a small table in a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple
lazy from html import escape

from guiapp.runtime.text import UNDEFINED, counted, format_q, one_line

MOST_ROWS = 12
_LEFT = ' style="text-align: left"'


class Summary(NamedTuple):
    title: str
    facts: Sequence[str]
    columns: Mapping[str, Sequence[object]] = frozendict()
    """Only the first `MOST_ROWS` are shown."""
    more_rows: int = 0
    """Beyond those in `columns`."""
    notes: Sequence[str] = ()

    def as_text(self) -> str:
        return f"<{self.title}: {', '.join(filter(None, self.facts))}>"

    def as_html(self) -> str:
        parts = [f"<p><b>{escape(self.title)}</b>: {escape(', '.join(filter(None, self.facts)))}</p>"]
        if rows := list(zip(*self.columns.values(), strict=True)):
            heads = "".join(
                f"<th{_LEFT * isinstance(first, str)}>{escape(one_line(name))}</th>"
                for name, first in zip(self.columns, rows[0], strict=True)
            )
            body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows[:MOST_ROWS])
            parts.append(f"<table><thead><tr>{heads}</tr></thead><tbody>{body}</tbody></table>")
        hidden = self.more_rows + len(rows[MOST_ROWS:])
        notes = [f"{counted(hidden, 'more row')} not shown." if hidden else "", *self.notes]
        parts += [f"<p>{escape(note)}</p>" for note in notes if note]
        # Jupyter would set the text between two dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


class Summarised(ABC):
    """A dataclass that inherits this needs `repr=False`."""

    @abstractmethod
    def _summary(self) -> Summary: ...

    def __repr__(self) -> str:
        return self._summary().as_text()

    def _repr_html_(self) -> str:
        return self._summary().as_html()


def _cell(value: object) -> str:
    if isinstance(value, str):
        return f"<td{_LEFT}>{escape(one_line(value, 80))}</td>"
    if isinstance(value, float):
        return f"<td>{format_q(value) if value == 0 or abs(value) >= 1e-4 else f'{value:.1e}'}</td>"
    return f"<td>{UNDEFINED if value is None else escape(str(value))}</td>"
