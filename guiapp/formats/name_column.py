"""Finding the column of a node table that holds the names of nodes whose ids are bare numbers."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats.draft import Columns
from guiapp.formats.values import TEXT, matches

_SAMPLE = 2000
_NUMBERED = r"^[A-Za-z]?[0-9.-]+$"
_NAMING = re.compile("name|title|label", re.IGNORECASE)
_WORD = r"\pL{2}"
_ADDRESS = r"://|@\S+\."
_LONGEST_USUAL_NAME = 60


def name_column(ids: pa.Array, columns: Columns) -> str | None:
    """None if the ids say something themselves, or no column has different words for most nodes."""
    if not matches(ids[:_SAMPLE], _NUMBERED).all():
        return None
    shares = {heading: _distinct_names(column[:_SAMPLE]) for heading, column in columns.items()}
    headed = [each for each in columns if _NAMING.search(each) and shares[each] >= 0.6]
    return max(
        headed or [each for each in columns if shares[each] >= 0.9], key=shares.__getitem__, default=None
    )


def _distinct_names(column: pa.Array) -> float:
    """As a share of the values that are given."""
    if not (pa.types.is_string(column.type) or column.type == TEXT) or column.null_count > len(column) / 2:
        return 0.0
    values = column.drop_null()
    if len(values) < 4 or pc.mean(pc.utf8_length(values)).as_py() > _LONGEST_USUAL_NAME:
        return 0.0
    return len(values.filter(matches(values, _WORD) & ~matches(values, _ADDRESS)).unique()) / len(values)
