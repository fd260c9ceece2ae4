"""What a column of node attributes holds: categories, numbers, or only a means of telling nodes apart."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats.looks import COLOUR, COMMUNITY, COMMUNITY_NAME, DISPLAY_LABEL, VERTEX_NUMBER, are_colours
from guiapp.formats.spellings import spelt_alike
from guiapp.formats.values import TEXT, as_text, named, numbers_of, trimmed, typed
from guiapp.graph.attributes import Categories, Numbers
from guiapp.graph.graph import LABEL_ATTRIBUTE
from guiapp.graph.scoring import AttributeKind

STORED_PARTITIONS = (COMMUNITY, "modularity_class")
"""Where Coterie and Gephi keep a partition."""
_MOST_CODES = 12
_NEARLY_ALL = 0.9
_NAMES_AN_ID = re.compile(r"(?i:(^|[\W_])(u?id|uuid|guid|identifier|key))$|[a-z](Id|ID)$|^(?i:id)[\W_]")


def plain_values(column: pa.Array) -> pa.Array:
    """Numbers where all values are numbers, and otherwise text."""
    if pa.types.is_floating(column.type):
        column = column.cast(pa.float64())
        return pc.if_else(pc.is_nan(column), None, pc.add(column, 0.0))  # adding joins -0.0 with 0.0
    return column if pa.types.is_integer(column.type) else typed(spelt_alike(trimmed(as_text(column))))


def usual_kind(name: str, values: pa.Array) -> AttributeKind | None:
    """Of `plain_values`. None for a column that is empty, or only identifies nodes or says how they look."""
    values = values.drop_null()
    if not len(values) or named([name], LABEL_ATTRIBUTE, DISPLAY_LABEL, VERTEX_NUMBER, COMMUNITY_NAME):
        return None
    if named([name], *STORED_PARTITIONS):
        return AttributeKind.CATEGORY
    distinct = values.unique()
    is_nearly_unique = len(distinct) > max(_NEARLY_ALL * len(values), 2)
    if values.type == TEXT:
        return (
            None if is_nearly_unique or (name == COLOUR and are_colours(distinct)) else AttributeKind.CATEGORY
        )
    numbers = numbers_of(distinct)[0]
    if not (np.isfinite(numbers) & (numbers == np.floor(numbers))).all():
        return AttributeKind.NUMBER
    counts_rows = len(distinct) == len(values) == np.ptp(numbers) + 1 and numbers.min() in (0, 1)
    if is_nearly_unique and (counts_rows or _NAMES_AN_ID.search(name.strip())):
        return None
    # Seven people's seven ages are no codes: as categories, they could go with nothing.
    are_codes = len(distinct) <= _MOST_CODES and not is_nearly_unique
    return AttributeKind.CATEGORY if are_codes else AttributeKind.NUMBER


def categories_of(name: str, values: pa.Array) -> Categories:
    """Of `plain_values`."""
    distinct = values.drop_null().unique()
    if values.type == TEXT:
        distinct = pa.array(sorted(distinct.to_pylist(), key=_natural), TEXT)
    else:
        distinct = distinct.sort()
    codes = np.array(pc.index_in(values, distinct).fill_null(-1), np.int32)
    return Categories(name, codes, tuple(as_text(distinct).to_pylist()))


def numbers_in(name: str, values: pa.Array) -> Numbers:
    numbers = numbers_of(values)[0]
    return Numbers(name, np.where(np.isfinite(numbers), numbers, np.nan))


def _natural(text: str) -> tuple[list[tuple[int, str]], str]:
    """Group 2 comes before group 10."""
    parts = re.split("([0-9]+)", text.casefold())
    return [
        (len(part.lstrip("0")), part.lstrip("0")) if at % 2 else (0, part) for at, part in enumerate(parts)
    ], text
