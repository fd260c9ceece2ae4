"""What every kind of installation must be able to do."""

import json
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path

from trial.screen import Screen, virtual_screen, wait_for
from trial.visitor import Visitor, make_read_only, require

# Two cliques of five, joined by one edge: Q = 20/21 - 1/2.
_EDGES = [*combinations("abcde", 2), *combinations("vwxyz", 2), ("a", "z")]
_Q = 19 / 42
_GRAPH_FORMATS = ("graphml", "gexf", "gml", "net", "json", "xlsx", "coterie")
_PICTURES = {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF", "gif": b"GIF8"}
_TO_BINARY_FORMATS = f"""
import networkx, pyarrow.csv, pyarrow.parquet, scipy.io
pyarrow.parquet.write_table(pyarrow.csv.read_csv("cliques.csv"), "c.pq")
scipy.io.savemat("c.mat", dict(A=networkx.to_scipy_sparse_array(networkx.Graph({_EDGES}))))
"""
_COMMANDS = (
    "detect c.pq",
    "detect c.mat",
    "detect cliques.csv -o found.csv",
    *(f"detect cliques.csv --method {method}" for method in ("leiden", "best", "exact")),
    *(f"detect cliques.csv -o found.{extension}" for extension in _GRAPH_FORMATS),
    *(f"score found.{extension} --partition community" for extension in _GRAPH_FORMATS if extension != "net"),
    *(f"render cliques.csv -o picture.{extension} --width 400px" for extension in _PICTURES),
    "render cliques.csv -o page.html",
    "info found.net",
    "describe cliques.csv -o tables.xlsx",
    "compare cliques.csv found.csv found.coterie",
    "significance cliques.csv --samples 5",
    "sweep cliques.csv --steps 3",
    "stability cliques.csv --runs 3",
    "opinions cliques.csv",
    "track cliques.csv twin.csv --coupling 0 -o tracked.csv",
    "convert found.graphml -o converted.gexf",
)


def try_everything(visitor: Visitor, installation: Path, python: Path, *, is_compiled: bool = False) -> None:
    make_read_only(installation)
    try_commands(visitor, python)
    with virtual_screen() as screen:
        try_window(visitor, screen)
        try_cache(visitor, screen, is_compiled=is_compiled)


def try_commands(visitor: Visitor, python: Path) -> None:
    """`python` has the libraries to write the binary formats that Coterie only reads."""
    folder = visitor.new_folder("commands")
    _write_edges(folder / "cliques.csv", _EDGES)
    _write_edges(folder / "twin.csv", _EDGES)
    subprocess.run([python, "-c", _TO_BINARY_FORMATS], cwd=folder, check=True)
    listed = re.findall(r"(?m)^  ([a-z]+) {2,}", visitor.run(folder, "--help"))
    require(set(listed) == {line.split()[0] for line in _COMMANDS}, f"the commands are now {listed}")
    for line in _COMMANDS:
        report = json.loads(visitor.run(folder, *line.split(), "--json"))
        require(abs(report.get("modularity", _Q) - _Q) < 1e-9, f"coterie {line} gave {report}")
    for extension, start in _PICTURES.items():
        require((folder / f"picture.{extension}").read_bytes().startswith(start), f"a broken {extension}")
    print(f"ok: {visitor.run(folder, '--version').strip()} ran {', '.join(listed)}", flush=True)


def try_window(visitor: Visitor, screen: Screen) -> None:
    with _window(visitor, screen, visitor.new_folder("window"), "Karate club") as (process, window):
        # Not F1, which xdotool fails to deliver under newer keyboard maps.
        screen.press(window, "alt+h", "m")
        wait_for(lambda: screen.window("Coterie manual"), "the manual", process)
        screen.press(screen.window("Coterie manual"), "Down", "Escape")
        screen.press(window, "alt+f", "m", "Down", "Down", "Return")
        wait_for(lambda: screen.window("^Les Mis"), "a sample", process)
        screen.press(window, "alt+l", "1")
        wait_for(lambda: not screen.window("^Les Mis"), "a lesson", process)
        _quit(process, screen, window)
    print("ok: the window opened, with the manual, a sample and a lesson", flush=True)


def try_cache(visitor: Visitor, screen: Screen, *, is_compiled: bool) -> None:
    """The window compiles in child processes, if at all. A start from another folder reuses that."""
    # Too large for the interpreter, so it opens only once kernels are loaded.
    ring = [(node, (node + step) % 3000) for node in range(3000) for step in (1, 2)]
    caches = []
    for name in ("first", "second"):
        folder = visitor.new_folder(name)
        _write_edges(folder / "ring.csv", ring)
        with _window(visitor, screen, folder, "ring", "ring.csv") as (process, window):
            wait_for(lambda process=process: _stays_childless(process.pid), "compiling to end", process)
            log = _quit(process, screen, window)
        require("data loaded" in log and "data saved" not in log, f"the {name} window compiled for itself")
        caches.append({path: path.stat().st_mtime_ns for path in visitor.folder.rglob("*.nb[ic]")})
    require(not any(caches) if is_compiled else all(caches), f"{len(caches[1])} cache files were left")
    # The second start may get further with the layout, and so be the first to need a kernel.
    again = sorted(path.name for path, _ in caches[0].items() - caches[1].items())
    require(not again, f"the second start compiled {again} again")
    print(f"ok: the first start made {len(caches[0])} cache files, and the second kept them", flush=True)


@contextmanager
def _window(
    visitor: Visitor, screen: Screen, folder: Path, title: str, *words: str
) -> Iterator[tuple[subprocess.Popen[str], str]]:
    with visitor.start(folder, *words, DISPLAY=screen.display, NUMBA_DEBUG_CACHE="1") as process:
        try:
            wait_for(lambda: screen.window(f"^{title}.*Coterie"), f"the window '{title}'", process)
            yield process, screen.window(f"^{title}.*Coterie")
        finally:
            process.kill()


def _quit(process: subprocess.Popen[str], screen: Screen, window: str) -> str:
    screen.press(window, "ctrl+q")
    output, errors = process.communicate(timeout=60)
    # With no home, fontconfig says that it has nowhere to keep its own cache.
    complaints = [line for line in errors.splitlines() if line.strip() and "fontconfig" not in line.lower()]
    require(process.returncode == 0 and not complaints, f"the window gave {process.returncode}\n{errors}")
    return output


def _stays_childless(process: int) -> bool:
    for _ in range(30):
        if subprocess.call(["pgrep", "--parent", str(process)], stdout=subprocess.DEVNULL) == 0:
            return False
        time.sleep(0.1)
    return True


def _write_edges(path: Path, edges: list[tuple[object, object]]) -> None:
    path.write_text("".join(f"{source},{target}\n" for source, target in [("source", "target"), *edges]))
