"""Names that people and spreadsheets spell in more than one way."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.formats.draft import Draft
from guiapp.formats.errors import shown
from guiapp.formats.tables.grid import Grid
from guiapp.formats.tables.headings import end_columns
from guiapp.formats.values import matches, present, texts
from guiapp.runtime.text import counted

_WHOLE, _WHOLE_AS_FLOAT = r"^\d+$", r"^\d+\.0$"


def with_ends_from_names(grid: Grid) -> Grid:
    """Cytoscape's table of edges has no columns for the ends, only names such as `a (interacts with) b`."""
    header = grid.first_rows(1)[0] if len(grid) > 1 and len(grid.columns) < 1000 else []
    if "shared name" not in header or "interaction" not in header or end_columns(header):
        return grid
    names, kinds = (
        grid.columns[header.index(each)][1:].fill_null("") for each in ("shared name", "interaction")
    )
    pairs = [
        name.split(f" ({kind}) ") for name, kind in zip(names.to_pylist(), kinds.to_pylist(), strict=True)
    ]
    if any(len(pair) != 2 for pair in pairs):
        return grid
    return replace(grid, columns=[*map(texts, zip(["source", "target"], *pairs, strict=True)), *grid.columns])


def without_float_ids(sources: pa.Array, targets: pa.Array, notes: list[str]) -> tuple[pa.Array, pa.Array]:
    """pandas writes 7.0 for 7 throughout a column that has a gap, but not in the other column."""
    for floats, integers in ((sources, targets), (targets, sources)):
        if _all_match(floats, _WHOLE_AS_FLOAT) and _all_match(integers, _WHOLE):
            notes.append("One column spells its ids as 7.0 and the other as 7; they were taken as the same.")
            plain = pc.utf8_slice_codeunits(floats, 0, -2)
            return (plain, targets) if floats is sources else (sources, plain)
    return sources, targets


def settle_lookalikes(draft: Draft) -> None:
    """Names that no eye can tell apart are one node. Those that only look alike stay two, with a note."""
    if pc.all(pc.ascii_is_decimal(draft.names)).as_py() is not False:
        return
    plain = draft.names
    if not pc.all(pc.string_is_ascii(plain)).as_py():
        _merge_invisible_differences(draft)
        plain = pc.utf8_normalize(draft.names, "NFKD")
    names, plain = draft.names, pc.utf8_rtrim(pc.utf8_lower(plain), ".")
    if pc.ascii_is_decimal(names[:100]).true_count:
        plain = _spelt_out(plain)
    if plain == names or not (count := len(names) - len(plain.unique())):
        return
    firsts = np.asarray(pc.index_in(plain, plain))
    second = int((firsts != np.arange(len(names))).argmax())
    pair = f"{shown(names[int(firsts[second])])} and {shown(names[second])}"
    draft.notes.append(f"Kept apart {counted(count, 'pair')} of names that look alike, such as {pair}.")


def _all_match(column: pa.Array, pattern: str) -> bool:
    """The start is tried first, which spares a long column that does not."""
    parts = (column[:100], column)
    return all((matches(part, pattern) | ~present(part)).all() for part in parts) and any(
        present(column[:100])
    )


def _spelt_out(names: pa.Array) -> pa.Array:
    """7.0 as 7, and R's 1e+05 as 100000."""
    wanted = matches(names, r"^(\d{1,15}\.0+|\de\+0\d)$")
    spelt = names.filter(wanted).cast(pa.float64()).cast(pa.int64()).cast(names.type)
    return pc.replace_with_mask(names, wanted, spelt)


def _merge_invisible_differences(draft: Draft) -> None:
    """An accent as a character of its own, a no-break space, or a space of no width."""
    names = draft.names
    keys = pc.replace_substring(pc.utf8_normalize(names, "NFD"), "\u00a0", " ")
    keys = pc.replace_substring_regex(keys, "[\u200b\ufeff]", "")
    if len(keys.unique()) == len(names):
        return
    # The shortest spelling is the plainest, and choosing it does not depend on the order of the rows.
    spellings = pa.table({"length": pc.binary_length(names), "name": names})
    order = np.asarray(pc.sort_indices(spellings, [("length", "ascending"), ("name", "ascending")]))
    keepers = order[np.asarray(pc.index_in(keys, keys.take(order)))]
    kept, numbers = np.unique(keepers, return_inverse=True)
    example = names[int(keepers[(keepers != np.arange(len(names))).argmax()])]
    draft.notes.append(
        f"Merged {counted(len(names) - len(kept), 'name')} with another that differs only in how an accent "
        f"or a space is stored, such as {shown(example)}."
    )
    draft.names, draft.ends = names.take(kept), numbers.astype(np.int32)[draft.ends]
    for name, column in draft.node_columns.items():
        described = np.flatnonzero(present(column))
        rows = kept.copy()
        rows[numbers[described]] = described
        draft.node_columns[name] = column.take(rows)
