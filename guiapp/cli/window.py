"""`coterie [FILE]`: opening the window."""

import builtins
import importlib
import signal
from argparse import Namespace
from collections.abc import Callable
from functools import partial

from guiapp.cli.options import read_options, read_overrides
from guiapp.drawing.libraries import LIBRARY_ADVICE
from guiapp.formats.options import DEFAULTS
from guiapp.model.overrides import NO_OVERRIDES
from guiapp.model.samples import KARATE_CLUB
from guiapp.runtime.errors import CoterieError
lazy from guiapp.drawing.application import require_display
lazy from guiapp.ui import launch
lazy from guiapp.ui.files.system_requests import open_requested_files


def open_window(arguments: Namespace) -> Callable[[], None]:
    """Returns what runs the window until it closes."""
    try:
        _import_qt()
    except ImportError as error:
        raise CoterieError(f"Qt could not be loaded ({error}). {LIBRARY_ADVICE}") from error

    require_display()
    # Qt's event loop would swallow Python's own handler. Unsaved work is left to autosave.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    overrides = read_overrides(arguments)
    if arguments.others and (read_options(arguments), overrides) != (DEFAULTS, NO_OVERRIDES):
        raise CoterieError("Several files open without options. To give some, make a project with track.")
    window = launch.open_window(
        KARATE_CLUB.begin(overrides) if arguments.file is None else KARATE_CLUB.begin()
    )
    if arguments.others:
        window.opener.open_together([each.absolute() for each in (arguments.file, *arguments.others)])
    elif arguments.file is not None:
        window.opener.open(arguments.file, read_options(arguments), overrides)
    open_requested_files(window, window.opener.open)
    window.opener.offer_recovery()
    return partial(launch.run_until_closed, window)


def _import_qt() -> None:
    """PySide hooks every later import, and reads its source, for a `__feature__` that nothing here uses."""
    plain = builtins.__import__
    importlib.import_module("PySide6.QtCore")
    builtins.__import__ = plain
