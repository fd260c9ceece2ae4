"""A virtual screen, with a keyboard."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from environment import install_missing_programs
from trial.visitor import require

PATIENCE_SECONDS = 300


class Screen:
    def __init__(self, display: str) -> None:
        self.display = display

    def window(self, title: str) -> str:
        """The id of a window whose title matches, or nothing."""
        return self._xdotool("search", "--onlyvisible", "--name", title).partition("\n")[0]

    def title(self, window: str) -> str:
        return self._xdotool("getwindowname", window)

    def press(self, window: str, *keys: str) -> None:
        self._xdotool("windowfocus", "--sync", window, "sleep", "1", "key", "--delay", "400", *keys)

    def _xdotool(self, *words: str) -> str:
        environment = {**os.environ, "DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        done = subprocess.run(
            ["xdotool", *words], env=environment, capture_output=True, text=True, timeout=60
        )
        return done.stdout.strip()


@contextmanager
def virtual_screen() -> Iterator[Screen]:
    install_missing_programs({"Xvfb": "xvfb", "xdotool": "xdotool", "pgrep": "procps"})
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1440x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield Screen(f":{server.stdout.readline().strip()}")
        finally:
            server.terminate()


def wait_for(condition: Callable[[], object], what: str, process: subprocess.Popen[str]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if process.poll() is not None or time.monotonic() > deadline:
            process.kill()
            require(False, f"waited in vain for {what}\n{process.communicate()[1]}")
        time.sleep(0.2)
