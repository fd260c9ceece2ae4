"""The entry point."""

import io
import sys
from collections.abc import Sequence

from guiapp.cli.arguments import parse
from guiapp.cli.terminal import Terminal
from guiapp.runtime.errors import CoterieError


def main(words: Sequence[str] | None = None) -> int:
    """Exits with 1 for a problem with the input, and with 2 for a usage error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = parse(sys.argv[1:] if words is None else words)
    terminal = Terminal(as_json=getattr(arguments, "json", False))
    try:
        if arguments.command is None:
            from guiapp.cli.window import open_window

            open_window(arguments)
        else:
            from guiapp.cli.commands import COMMANDS

            COMMANDS[arguments.command](arguments, terminal)
    except CoterieError as error:
        terminal.note(f"coterie: {error}")
        return 1
    except MemoryError:
        terminal.note("coterie: There is not enough memory for this graph.")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
