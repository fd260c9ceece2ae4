"""Ids that are one and the same, though they are stored in different ways."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats.values import matches, present
from guiapp.runtime.arrays import Int64s

_FIXED_SPACES = "[\u00a0\u2007\u202f]"
_INVISIBLE = "[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
_WHOLE, _WHOLE_AS_FLOAT = r"^-?\d+$", r"^-?\d+\.0$"


def plainest(names: pa.Array) -> Int64s:
    """For each of some distinct names, the index of the shortest one that no eye can tell from it."""
    if _is_ascii(names) or len((keys := _as_seen(names)).unique()) == len(names):
        return np.arange(len(names))
    spellings = pa.table({"length": pc.binary_length(names), "name": names})
    order = np.asarray(pc.sort_indices(spellings, [("length", "ascending"), ("name", "ascending")]), np.int64)
    return order[np.asarray(pc.index_in(keys, keys.take(order)), np.int64)]


def spelt_alike(column: pa.Array) -> pa.Array:
    """A column of text in which each value has one spelling."""
    encoded = column.dictionary_encode()
    return encoded.dictionary.take(plainest(encoded.dictionary)).take(encoded.indices)


def spelt_as(ids: pa.Array, names: pa.Array) -> pa.Array:
    """Ids from one place, each spelt as it is among the names from another, if it is there at all."""
    known = pc.is_in(ids, names)
    if known.true_count == len(ids) - ids.null_count:
        return ids
    ours, theirs = without_float_ids(_as_seen(ids), _as_seen(names))
    found = names.take(pc.index_in(ours, theirs, skip_nulls=True))
    return pc.if_else(known, ids, pc.coalesce(found, ids))


def without_float_ids(first: pa.Array, second: pa.Array) -> tuple[pa.Array, pa.Array]:
    """pandas writes 7.0 for 7 throughout a column that has a gap, but not in another column."""
    if _all_match(first, _WHOLE_AS_FLOAT) and _all_match(second, _WHOLE):
        return pc.utf8_slice_codeunits(first, 0, -2), second
    if _all_match(second, _WHOLE_AS_FLOAT) and _all_match(first, _WHOLE):
        return first, pc.utf8_slice_codeunits(second, 0, -2)
    return first, second


def as_r_spells(names: pa.Array) -> pa.Array:
    """R makes column names of row names: `Old Oak` becomes `Old.Oak`, and `7` becomes `X7`."""
    begun = pc.replace_substring_regex(names, r"^([^\pL.])", r"X\1")
    return pc.replace_substring_regex(begun, r"[^\pL\d._]", ".")


def loosely(names: pa.Array) -> pa.Array:
    """Programs change the case, spaces and punctuation of a name that heads a column."""
    return pc.utf8_rtrim(pc.replace_substring_regex(pc.utf8_lower(as_r_spells(names)), "[._]+", "."), ".")


def _as_seen(names: pa.Array) -> pa.Array:
    """Accents as characters of their own, all spaces alike, and nothing that has no width."""
    if not _is_ascii(names):
        names = pc.replace_substring_regex(pc.utf8_normalize(names, "NFD"), _FIXED_SPACES, " ")
        names = pc.replace_substring_regex(names, _INVISIBLE, "")
    return pc.utf8_trim_whitespace(names)


def _is_ascii(names: pa.Array) -> bool:
    return not pc.string_is_ascii(names).false_count


def _all_match(column: pa.Array, pattern: str) -> bool:
    """The start is tried first, which spares a long column that does not."""
    start = column[:100]
    return start.null_count < len(start) and all(
        (matches(part, pattern) | ~present(part)).all() for part in (start, column)
    )
