"""pyarrow imports pandas wherever that is installed, which would add a third of a second to every start."""

import sys


class _WithoutPandas:
    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("The coterie command does without pandas.", name=name)


def hide_pandas() -> None:
    """Only for a process that is Coterie's own. Compiled modules overlook a None in `sys.modules`."""
    sys.meta_path.insert(0, _WithoutPandas())
