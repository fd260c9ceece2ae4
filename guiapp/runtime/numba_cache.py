"""Has numba keep machine code in a folder of our choice, where it stays valid if the program is moved."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, Self

lazy import numba


class Locator:
    """numba's own locators name a folder for the source's path, and stamp it with a bundle's executable."""

    folder: ClassVar[Path]

    def __init__(self, function: Callable[..., Any]) -> None:
        self._folder, self._line = self.folder, function.__code__.co_firstlineno
        self._py_file = inspect.getfile(function)  # numba's warnings read it

    @classmethod
    def from_function(cls, function: Callable[..., Any], _: str) -> Self:
        return cls(function)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> None:
        """The folder's name covers the source."""

    def get_disambiguator(self) -> str:
        return str(self._line)


@contextmanager
def caching_in(folder: Path) -> Iterator[None]:
    """The setting is global, and the program that imported us may have kernels of its own."""
    others = numba.config.CACHE_LOCATOR_CLASSES
    Locator.folder, numba.config.CACHE_LOCATOR_CLASSES = folder, f"{__name__}.{Locator.__name__}"
    try:
        yield
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = others
