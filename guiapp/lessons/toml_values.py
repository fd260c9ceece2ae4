"""Taking values from a lesson file's tables, with a clear complaint about any that is wrong."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from guiapp.formats.errors import FileProblem
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import one_line

TomlTable = Mapping[str, Any]


@contextmanager
def within(place: str) -> Iterator[None]:
    """Say where a problem lies."""
    try:
        yield
    except CoterieError as error:
        cause = error.cause if isinstance(error, FileProblem) else error
        raise CoterieError(f"{place}: {cause}") from error


def allow_only(table: TomlTable, keys: Collection[str]) -> None:
    for key in table:
        if key not in keys:
            raise CoterieError(f"There is no setting '{one_line(key, 40)}'. Choose from: {', '.join(keys)}.")


def text(table: TomlTable, key: str, longest: int, *, required: bool = False) -> str:
    """Line ends within a paragraph become spaces, so that a file may wrap its text anywhere."""
    value = table.get(key, "")
    if not isinstance(value, str):
        raise CoterieError(f"'{key}' must be text in quotation marks.")
    paragraphs = (" ".join(each.split()) for each in value.split("\n\n"))
    value = "\n".join(filter(None, paragraphs))
    if required and not value:
        raise CoterieError(f"'{key}' is missing. Add a line such as {key} = \"…\".")
    if len(value) > longest:
        raise CoterieError(f"'{key}' has {len(value):,} characters. Shorten it to {longest:,} or fewer.")
    return value


def choice(table: TomlTable, key: str, choices: tuple[str, ...]) -> str | None:
    value: str | None = table.get(key)
    if value is not None and value not in choices:
        raise CoterieError(f"'{key}' must be one of: {', '.join(choices)}.")
    return value


def whole_number(table: TomlTable, key: str, least: int, most: int) -> int | None:
    value: int | None = table.get(key)
    if value is not None and not (type(value) is int and least <= value <= most):
        raise CoterieError(f"'{key}' must be a whole number from {least:,} to {most:,}.")
    return value


def number(table: TomlTable, key: str, least: float, most: float) -> float | None:
    value = table.get(key)
    if value is not None and not (type(value) in (int, float) and least <= value <= most):
        raise CoterieError(f"'{key}' must be a number from {least:,} to {most:,}.")
    return None if value is None else float(value)


def flag(table: TomlTable, key: str, default: bool = False) -> bool:
    value = table.get(key, default)
    if not isinstance(value, bool):
        raise CoterieError(f"'{key}' must be true or false.")
    return value


def tables(table: TomlTable, key: str, most: int) -> list[TomlTable]:
    value = table.get(key, [])
    if not (isinstance(value, list) and all(isinstance(each, dict) for each in value)):
        raise CoterieError(f"Each '{key}' needs a heading in double square brackets, such as [[{key}]].")
    if len(value) > most:
        raise CoterieError(f"There are {len(value)} '{key}' tables. The most allowed is {most}.")
    return value
