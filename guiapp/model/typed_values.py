"""From what is typed to the value of a cell."""

import math

import pyarrow as pa

from guiapp.formats.errors import shown
from guiapp.formats.values import decimal_marks, numbers_of, texts
from guiapp.graph.columns import is_numeric
from guiapp.graph.edits import Value
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import MINUS

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def typed_weight(text: str) -> float:
    return float(_number(text, "A weight must be a number"))


def typed_value(text: str, name: str, column: pa.Array) -> Value:
    """It must be of the column's kind, so that a slip never turns the whole column into text."""
    if not (text := text.strip()):
        return None
    if is_numeric(column):
        return _number(text, f"{shown(name)} holds numbers")
    if pa.types.is_boolean(column.type):
        if text.lower() not in _TRUTHS:
            raise CoterieError(f"{shown(name)} holds true or false, and {shown(text)} is neither.")
        return _TRUTHS[text.lower()]
    if pa.types.is_nested(column.type):
        raise CoterieError(f"{shown(name)} holds lists or records, which cannot be typed.")
    if pa.types.is_temporal(column.type):
        try:
            pa.array([text]).cast(column.type)
        except pa.ArrowException as error:
            raise CoterieError(f"{shown(name)} holds dates or times, such as 2020-12-31.") from error
    return text


def as_typed(value: object) -> str:
    """In full, so that typing it back changes nothing."""
    return "" if value is None else repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _number(text: str, rule: str) -> int | float:
    text = text.strip().replace(MINUS, "-")
    cell = texts([text.encode(errors="replace").decode()])
    marks = decimal_marks(cell)
    readings = {float(numbers_of(cell, mark)[0][0]) for mark in marks}
    if not all(map(math.isfinite, readings)):
        raise CoterieError(f"{rule}, and {shown(text)} is not one." if text else f"{rule}.")
    if len(readings) > 1:
        raise CoterieError(f"The comma in {shown(text)} could be read in two ways. Use a point, or no mark.")
    digits = text.removeprefix("-")
    return int(text) if digits.isdecimal() and len(digits) <= 18 else readings.pop()
