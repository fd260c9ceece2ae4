"""A queue of kernel modules, and the child processes that compile them into the cache.

Compiling holds the GIL, so only processes can share it out. They run a module of ours, never the user's
script, which therefore needs no main guard. Each takes one module after another, as numba is slow to start.
"""

import atexit
import os
import threading
from collections.abc import Iterable
from contextlib import suppress
lazy import subprocess

lazy from guiapp.runtime.child_process import start_module


class Compilers:
    def __init__(self) -> None:
        self._forget()
        if hasattr(os, "register_at_fork"):
            # A forked child inherits the queue but not the threads that serve it.
            os.register_at_fork(after_in_child=self._forget)

    def _forget(self) -> None:
        self._lock = threading.Lock()
        self._queue: list[str] = []
        self._released: dict[str, threading.Event] = {}
        self._process_count = 0

    def request(self, names: Iterable[str], processes: int) -> None:
        """Each module is tried once. If that fails, whoever needs it compiles it."""
        with self._lock:
            for name in names:
                if name not in self._released:
                    self._released[name] = threading.Event()
                    self._queue.append(name)
            for _ in range(min(len(self._queue), processes - self._process_count)):
                self._process_count += 1
                threading.Thread(target=self._serve, name="coterie-compiler", daemon=True).start()

    def was_requested(self, name: str) -> bool:
        return name in self._released

    def hurry(self, name: str) -> None:
        with self._lock:
            self._queue.sort(key=lambda each: each != name)

    def take_over(self, wanted: str) -> str | None:
        """What to compile here in place of waiting: `wanted`, or another while a child is at work on that."""
        with self._lock:
            if not self._queue or wanted not in self._released or self._released[wanted].is_set():
                return None
            name = wanted if wanted in self._queue else self._queue[0]
            self._queue.remove(name)
            self._released[name].set()
            return name

    def wait_for(self, name: str) -> None:
        if name in self._released:
            self._released[name].wait()

    def _serve(self) -> None:
        child = None
        with suppress(OSError):
            child = start_module("guiapp.runtime.warmup", errors=subprocess.DEVNULL)
            atexit.register(child.kill)
        while name := self._next():
            if child is not None:
                _compile_in(child, name)
            self._released[name].set()
        if child is not None:
            child.kill()
            child.communicate()
            atexit.unregister(child.kill)

    def _next(self) -> str | None:
        with self._lock:
            if self._queue:
                return self._queue.pop(0)
            self._process_count -= 1
            return None


def _compile_in(child: subprocess.Popen[bytes], name: str) -> None:
    """The child repeats the name when it is done. numba's debugging options may print other lines."""
    assert child.stdin is not None
    assert child.stdout is not None
    with suppress(OSError):
        child.stdin.write(f"{name}\n".encode())
        child.stdin.flush()
        for line in child.stdout:
            if line.strip() == name.encode():
                return


compilers = Compilers()
