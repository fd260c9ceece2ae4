"""Problems with a file: where they are, what is wrong and what to do."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice, starmap
from pathlib import Path
from typing import NamedTuple

from guiapp.formats.options import Choice, as_arguments
from guiapp.runtime.errors import CoterieError

EDGE_TABLE, NODE_TABLE = "The table", "The table of nodes"
"""In place of a file's name, for a script's own tables."""
_WITHOUT_LINES = (".xlsx", ".xlsm", ".xls", ".ods", ".parquet", EDGE_TABLE.lower(), NODE_TABLE.lower())


class FileProblem(CoterieError):
    """Parsers raise this without knowing the file's name, which `naming` adds."""

    def __init__(self, problem: str, line: int | None = None, hint: str = "") -> None:
        super().__init__(problem)
        self.problem = problem
        self.line = line
        self.hint = hint
        """The command-line options that settle the problem."""
        self.file = ""

    @property
    def cause(self) -> str:
        """The message without its hint, for the window."""
        unit = "row" if self.file.lower().endswith(_WITHOUT_LINES) else "line"
        place = ", ".join(filter(None, [self.file, f"{unit} {self.line}" if self.line else ""]))
        return f"{place}: {self.problem}" if place not in ("", EDGE_TABLE) else self.problem

    def __str__(self) -> str:
        return f"{self.cause} {self.hint}".strip()


class NegativeWeights(FileProblem):
    """They were refused, as `ReadOptions.negative` asked."""


class Rival(NamedTuple):
    """One of the ways to read a table."""

    title: str
    """Completes "For …"."""
    choices: Mapping[str, Choice]
    """The fields of `ReadOptions` that give it."""


class AmbiguousTable(FileProblem):
    """The table can be read in more than one way, and `ReadOptions` must say which."""

    def __init__(
        self, problem: str, line: int | None = None, hint: str = "", rivals: Iterable[Rival] = ()
    ) -> None:
        super().__init__(problem, line, hint)
        self.rivals = tuple(rivals)
        """The likeliest first."""
        self.shows_keywords = False
        """Whether the message also spells the options for Python."""
        self.advice = ""
        """Where to give them."""

    def __str__(self) -> str:
        return " ".join([super().__str__(), *map(self._advice, self.rivals), self.advice]).strip()

    def _advice(self, rival: Rival) -> str:
        arguments = " ".join(starmap(_typed, as_arguments(rival.choices)))
        keywords = ", ".join(f"{name}={value!r}" for name, value in rival.choices.items())
        return f"For {rival.title}, give {f'{keywords} ({arguments})' if self.shows_keywords else arguments}."


class TableOfNodes(AmbiguousTable):
    """The table seems to describe nodes, and so belongs with a graph from another file."""


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name on whatever goes wrong in reading it."""
    try:
        try:
            yield
        except FileProblem:
            raise
        except CoterieError as error:
            raise FileProblem(str(error)) from error
        except FileNotFoundError as error:
            raise FileProblem(f"There is no such file in {path.absolute().parent}.") from error
        except OSError as error:
            raise FileProblem(f"The file could not be read ({error.strerror or error}).") from error
        except MemoryError as error:
            raise FileProblem("There is not enough memory to read the file.") from error
    except FileProblem as problem:
        problem.file = problem.file or path.name
        raise


def _typed(option: str, value: str | None) -> str:
    """Quoted so that every shell takes it, if that can be done."""
    if value is None:
        return option
    between = "=" if value.startswith("-") else " "
    if not re.fullmatch(r"[\w-]+", value):
        value = shlex.quote(value) if re.search(r'[$`\\"!]', value) else f'"{value}"'
    return f"{option}{between}{value}"


def shown(value: object) -> str:
    """A piece of a file, short and on one line, for a message."""
    text = "".join(each if each.isprintable() else " " for each in str(value)[:41])
    return f"'{text[:40]}…'" if len(text) > 40 else f"'{text}'"


def listed(values: Iterable[object], most: int = 5) -> str:
    first = [shown(value) for value in islice(values, most + 1)]
    return ", ".join(first[:most]) + (" and more" if len(first) > most else "")
