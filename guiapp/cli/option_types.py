"""From an option's text to its value, or to a usage error."""

import math
from argparse import (
    ArgumentTypeError,
)
from collections.abc import Callable
from pathlib import Path

from guiapp.detection.registry import METHODS, Method, check_effort
from guiapp.drawing.paper import Paper
from guiapp.runtime.errors import CoterieError


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def not_negative(text: str) -> float:
    if not 0 <= _number(text) < math.inf:
        raise ArgumentTypeError(f"'{text}' is not a number from 0 up")
    return _number(text)


def positive(text: str) -> float:
    if not 0 < _number(text) < math.inf:
        raise ArgumentTypeError(f"'{text}' is not a number above 0")
    return _number(text)


def whole_number(text: str) -> int:
    if not text.isdecimal() or len(text) > 100:
        raise ArgumentTypeError(f"'{text}' is not a whole number from 0 up")
    return int(text)


def counting_number(text: str) -> int:
    if not text.isdecimal() or not whole_number(text):
        raise ArgumentTypeError(f"'{text}' is not a whole number from 1 up")
    return int(text)


def checked[Number: (int, float)](value: Number, check: Callable[[Number], None]) -> Number:
    try:
        check(value)
    except CoterieError as error:
        raise ArgumentTypeError(str(error)) from error
    return value


def effort(text: str) -> float:
    return checked(positive(text), check_effort)


def name_and_value(text: str) -> tuple[str, str]:
    name, mark, value = text.partition("=")
    if not mark:
        raise ArgumentTypeError(f"'{text}' is not of the form NAME=VALUE")
    return name, value


def named_range(text: str) -> tuple[str, float | None, float | None]:
    name, _, bounds = text.rpartition("=")
    numbers = [_number(each) if each else None for each in bounds.split(":")]
    given = [each for each in numbers if each is not None]
    if not (name and given and len(numbers) == 2 and all(map(math.isfinite, given))):
        raise ArgumentTypeError(f"'{text}' is not of the form NAME=LOW:HIGH")
    return name, numbers[0], numbers[1]


def method(text: str) -> Method:
    if text.lower() not in METHODS:
        raise ArgumentTypeError(f"there is no method '{text}'; choose from {', '.join(METHODS)}")
    return METHODS[text.lower()]


def tables_path(text: str) -> Path:
    if Path(text).suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        raise ArgumentTypeError(f"'{text}' must end in .csv, .tsv or .xlsx")
    return Path(text)


def paper_length(text: str) -> str:
    try:
        Paper.of(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from error
    return text
