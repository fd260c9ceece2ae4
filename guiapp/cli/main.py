"""The entry point."""

import gc
import importlib
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from guiapp.cli.arguments import COMMANDS, parse
from guiapp.cli.terminal import ReaderGone, Terminal, prepare_streams, write_error, write_output
from guiapp.runtime.allocator import return_large_blocks
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.unwanted_imports import hide_pandas
lazy from guiapp.cli.invocation import Invocation
lazy from guiapp.cli.window import open_window


def main(words: Sequence[str] | None = None) -> int:
    """docs/cli.md lists the exit codes."""
    prepare_streams()
    terminal = Terminal(as_json=False)
    if words is None:
        return_large_blocks()
        hide_pandas()
    try:
        arguments = _parse(sys.argv[1:] if words is None else words)
        terminal = Terminal(as_json=getattr(arguments, "json", False))
        if arguments.command is None:
            with _without_collections() if words is None else nullcontext():
                run = open_window(arguments)
            run()
        else:
            with _without_collections() if words is None else nullcontext():
                home = importlib.import_module(f"guiapp.cli.{COMMANDS[arguments.command].module}")
            getattr(home, arguments.command)(Invocation(arguments, terminal), arguments)
    except CoterieError as error:
        terminal.note(f"coterie: {error}")
        return 1
    except MemoryError:
        terminal.note("coterie: There is not enough memory for this graph.")
        return 1
    except KeyboardInterrupt:
        return 130
    except ReaderGone:
        return 141
    return 0


def _parse(words: Sequence[str]) -> Namespace:
    try:
        return parse(words)
    except SystemExit:
        # argparse has left its help or its complaint in a buffer.
        write_error("")
        write_output("")
        raise


@contextmanager
def _without_collections() -> Iterator[None]:
    """What imports make lasts as long as the process, so the collector need not walk it, now or at exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
