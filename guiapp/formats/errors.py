"""Problems with a file: where they are, what is wrong and what to do."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from guiapp.runtime.errors import CoterieError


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
        unit = "row" if self.file.lower().endswith((".xlsx", ".xlsm", ".parquet")) else "line"
        place = ", ".join(filter(None, [self.file, f"{unit} {self.line}" if self.line else ""]))
        return f"{place}: {self.problem}" if place else self.problem

    def __str__(self) -> str:
        return f"{self.cause} {self.hint}".strip()


class NegativeWeights(FileProblem):
    """`ReadOptions.negative` must say what to do."""


class AmbiguousTable(FileProblem):
    """The table can be read in more than one way, and `ReadOptions` must say which."""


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


def shown(value: object) -> str:
    """A piece of a file, short and on one line, for a message."""
    text = "".join(each if each.isprintable() else " " for each in str(value)[:41])
    return f"'{text[:40]}…'" if len(text) > 40 else f"'{text}'"


def listed(values: Iterable[object], most: int = 5) -> str:
    first = [shown(value) for value in islice(values, most + 1)]
    return ", ".join(first[:most]) + (" and more" if len(first) > most else "")
