"""Columns of text, and the numbers that they spell."""

import ast
import re
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Literal

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from guiapp.graph.columns import is_numeric
from guiapp.runtime.arrays import Bools, Float64s, Integers

TEXT = pa.large_string()
Kind = Literal["text", "integer", "real", "boolean"]

MISSING = ("", "na", "nan", "n/a", "#n/a", "null", "none")
WHOLE_NUMBER = r"^(0|-?[1-9]\d*)$"
_NUMBER = r"^-?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)$"
_PLAIN_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_JSON_OBJECT = msgspec.json.Decoder(dict[str, int | float | str])
_FORMULA = r"('*[-=+@\t\r])"


def texts(values: Sequence[str | None]) -> pa.Array:
    return pa.array(values, TEXT)


def text_names(names: Sequence[Hashable]) -> pa.Array:
    """A graph's names as text, made in batches since that holds the GIL."""
    batches = (names[start : start + 50_000] for start in range(0, len(names) + 1, 50_000))
    return pa.concat_arrays([texts([str(name) for name in batch]) for batch in batches])


def id_column(names: Sequence[Hashable]) -> pa.Array:
    """Whole numbers stay numbers, so that the table can be joined to the caller's own."""
    if names and set(map(type, names)) <= {int, np.int32, np.int64}:
        numbers = np.array(names)
        if numbers.dtype.kind == "i":
            return pa.array(numbers, pa.int64())
    return text_names(names)


def numerals(first: int, count: int) -> pa.Array:
    return pa.array(np.arange(first, first + count)).cast(TEXT)


def joined(*parts: pa.Array | str) -> pa.Array:
    """Columns and constants, run together row by row."""
    pieces = (pa.scalar(part, TEXT) if isinstance(part, str) else part for part in (*parts, ""))
    return pc.binary_join_element_wise(*pieces)


def as_text(column: pa.Array) -> pa.Array:
    if pa.types.is_floating(column.type):
        # Ids that passed through a column of floats are still whole numbers.
        numbers = column.cast(pa.float64()).to_numpy(zero_copy_only=False)
        missing = np.isnan(numbers)
        if (missing | ((np.abs(numbers) < 2**53) & (numbers == np.floor(numbers)))).all():
            column = pa.array(np.where(missing, 0, numbers).astype(np.int64), mask=missing)
    try:
        return column.cast(TEXT)
    except pa.ArrowException:
        return texts([None if value is None else str(value) for value in column.to_pylist()])


def trimmed(column: pa.Array) -> pa.Array:
    """Text without the spaces around it. An empty cell is missing."""
    column = pc.utf8_trim_whitespace(column)
    empty = pc.equal(pc.binary_length(column), 0)
    return pc.if_else(empty, None, column) if pc.any(empty).as_py() else column


def taken(column: pa.Array, rows: Integers) -> pa.Array:
    """Some rows of a column, in which -1 gives a missing value."""
    return column.take(pa.array(rows, mask=rows < 0))


def flags(column: pa.Array) -> Bools:
    return np.array(column.fill_null(False).to_numpy(zero_copy_only=False), bool)


def matches(column: pa.Array, pattern: str) -> Bools:
    return flags(pc.match_substring_regex(column, pattern))


def present(column: pa.Array) -> Bools:
    return flags(column.is_valid())


def are_within(integers: pa.Array, bound: int) -> bool:
    """Whether all are nearer to zero than `bound`."""
    return all(abs(extreme or 0) < bound for extreme in pc.min_max(integers).as_py().values())


def like_formulas(column: pa.Array) -> Bools:
    """Which cells a spreadsheet might run. A plain number is only ever a number."""
    found = matches(column, f"^{_FORMULA}")
    return found & ~matches(column, _PLAIN_NUMBER) if found.any() else found


def with_formula_guards(column: pa.Array) -> pa.Array:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    wanted = like_formulas(column)
    return pc.if_else(wanted, joined("'", column.cast(TEXT)), column.cast(TEXT)) if wanted.any() else column


def without_formula_guards(column: pa.Array) -> pa.Array:
    if not pc.any(pc.starts_with(column, "'")).as_py():
        return column
    return pc.replace_substring_regex(column, f"^'{_FORMULA}", r"\1")


def numbers_of(column: pa.Array, decimal: str = ".") -> tuple[Float64s, Bools]:
    """The numbers in a column, with NaN for the rest; and which cells are neither numbers nor missing."""
    if is_numeric(column) or pa.types.is_boolean(column.type):
        return _floats(column), np.zeros(len(column), bool)
    column = as_text(column)
    # Arrow is slow to fail on a long column, so the start is tried first.
    if decimal == "." and _casts(column[:100]):
        try:
            return _floats(column), np.zeros(len(column), bool)
        except pa.ArrowInvalid:
            pass
    plain = _plainly_spelt(column, decimal)
    valid = matches(plain, _NUMBER)
    missing = flags(pc.is_in(plain.fill_null(""), texts(MISSING)))
    return _floats(pc.if_else(valid, plain, None)), ~(valid | missing)


def decimal_marks(column: pa.Array) -> str:
    """The marks under which most cells are numbers: both if that does not settle it."""
    if column.type != TEXT or not pc.any(pc.match_substring(column, ",")).as_py():
        return "."
    by_point, by_comma = (int(numbers_of(column, mark)[1].sum()) for mark in ".,")
    if by_point == by_comma:
        return ".,"
    return "." if by_point < by_comma else ","


def typed(column: pa.Array, kind: Kind | None = None, decimal: str | None = ".") -> pa.Array:
    """Text as numbers or truth values, if nothing is lost. A `decimal` of None is found from the column."""
    if column.type != TEXT or kind == "text" or column.null_count == len(column):
        return column
    if kind == "boolean":
        words = pc.utf8_lower(trimmed(column))
        known = matches(words, "^(true|false|1|0)$") | ~present(words)
        return words.cast(pa.bool_()) if known.all() else column
    if all(numbers_of(column[:100], mark)[1].any() for mark in decimal or ".,"):
        return column
    decimal = decimal or decimal_marks(column)
    if len(decimal) > 1:
        return column
    numbers, bad = numbers_of(column, decimal)
    missing = np.isnan(numbers)
    # 007 and a number of twenty digits are codes.
    if bad.any() or (kind is None and (missing.all() or matches(column, r"^(\+|0\d|-?\d{19,}$)").any())):
        return column
    if kind != "real" and (missing | matches(column, r"^\s*-?\d+\s*$")).all():
        try:
            return pc.utf8_trim_whitespace(pc.if_else(missing, None, column)).cast(pa.int64())
        except pa.ArrowInvalid:
            return column  # past 64 bits only text is exact
    return pa.array(numbers, mask=missing)


def python_dict(text: str) -> dict[Any, Any]:
    """Attributes as networkx writes them. They are parsed as a literal, never run. Raises `ValueError`."""
    if '"' not in text and "\\" not in text:
        # Numbers and plain words are JSON but for their quotes, and that is read much faster.
        try:
            return _JSON_OBJECT.decode(text.replace("'", '"'))
        except msgspec.DecodeError:
            pass
    try:
        return {**ast.literal_eval(re.sub(r"np\.\w+\(([^()]*)\)", r"\1", text))}
    except (TypeError, SyntaxError, RecursionError, MemoryError) as error:
        raise ValueError(text) from error


def named(names: Iterable[str], *wanted: str) -> str | None:
    """The first of `wanted` that is among `names`, spelt exactly or else in any case."""
    names = list(names)
    for each in wanted:
        for name in sorted(names, key=lambda name: name != each):
            if _folded(name) == _folded(each):
                return name
    return None


def unused(name: str, taken: Iterable[str]) -> str:
    """`name`, numbered if it is taken."""
    taken = set(taken)
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def _folded(name: str) -> str:
    return name.strip().casefold().replace(" ", "_")


def _floats(column: pa.Array) -> Float64s:
    return np.array(column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))


def _casts(column: pa.Array) -> bool:
    try:
        _floats(column)
    except pa.ArrowInvalid:
        return False
    return True


def _plainly_spelt(column: pa.Array, decimal: str) -> pa.Array:
    """Numbers without thousands marks or a plus sign, and with a decimal point."""
    column = pc.utf8_ltrim(pc.utf8_lower(pc.utf8_trim_whitespace(column)), "+")
    column = pc.replace_substring(column, "−", "-")
    other = "," if decimal == "." else "."
    thousands = f"[{other} '’\u00a0\u202f]"
    grouped = matches(column, rf"^-?[1-9]\d{{0,2}}({thousands}\d{{3}})+([{decimal}]\d*)?$")
    if grouped.any():
        column = pc.if_else(grouped, pc.replace_substring_regex(column, thousands, ""), column)
    if decimal == ",":
        # A point that is left is neither a thousands mark nor the decimal one.
        column = pc.replace_substring(pc.replace_substring(column, ".", "?"), ",", ".")
    return column
