"""Where the files that ship with the program are."""

from pathlib import Path

# A wheel holds the resources inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).parents[1]
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"
