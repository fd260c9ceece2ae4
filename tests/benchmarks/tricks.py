"""What each trick around numba, PySide and the allocator gains. One that gains nothing should go.

    python -m tests.benchmarks.tricks EDGE_LIST [--rounds 5] [--only TRICK...]

Each measure is a program that prints one number. It runs in new processes, by turns with the trick and with
the trick patched out, and the medians are given with their ranges. The edge list should be large.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.processes import LAUNCH

PRELUDE = """
import gc, os, resource, statistics, sys, tempfile, time
from pathlib import Path
began, path = time.perf_counter(), Path(sys.argv.pop())
def answer(number):
    print(number, flush=True)
    os._exit(0)
def least_cpu_ms(work, repeats=5):
    def once():
        started = time.process_time()
        work()
        return 1000 * (time.process_time() - started)
    answer(min(once() for _ in range(repeats)))
"""
PAINTED = """
def quit_after(kind):
    paint = kind.paintEvent
    kind.paintEvent = lambda self, event: (paint(self, event), answer(1000 * ({clock})))
"""
LAUNCH_CPU = PAINTED.format(clock="time.process_time()") + LAUNCH
PICTURE_CPU = (
    PAINTED.format(clock="time.process_time() - began")
    + """
from guiapp.cli.main import main
from guiapp.ui.canvas.canvas import Canvas
quit_after(Canvas)
began = time.process_time()
main()
"""
)
SMALL_RUN = """
import guiapp, networkx
graph = networkx.karate_club_graph()
find = guiapp.find_communities
least_cpu_ms(lambda: find(graph), 1)
"""
DETECT = """
from guiapp.cli.main import main
sys.argv[1:] = ["detect", str(path)]
try:
    main()
finally:
    answer(1000 * time.process_time())
"""
LOUVAIN = """
import guiapp
graph = guiapp.read_graph(path)
least_cpu_ms(lambda: guiapp.find_communities(graph, "louvain"))
"""
REDRAW = """
from tests.benchmarks.drawing import *
from guiapp.runtime.allocator import return_large_blocks
return_large_blocks()
application(offscreen=True)
scene = finish(scene_of(finish(begin(finish(read_graph(path)), Scoring())), LIGHT))
least_cpu_ms(lambda: redraw(scene), 15)
"""
WINDOW = """
from tests.benchmarks.window import *
from tests.benchmarks.window_bench import *
bench = Bench(path, Path(tempfile.gettempdir()))
def play(*features):
    for feature in features:
        bench.frames = []
        feature(bench)
        bench.wait()
"""
PEAK = WINDOW + "play(open_and_lay_out, louvain, filter_and_undo, louvain); answer(peak() / 1e6)"
SCRUB = WINDOW + "play(open_and_lay_out, scrub); answer(1000 * np.percentile(bench.frames, 95))"
FIRST_STALL = """
from tests.benchmarks.window import *
from tests.benchmarks.window_bench import *
application()
window, stalls, beat = launch.open_window(KARATE_CLUB.begin(Scoring())), [], time.perf_counter()
while len(stalls) < 10 or time.perf_counter() - began < 8:
    QTest.qWait(0), time.sleep(0.005), window.repaint()
    stalls.append(time.perf_counter() - beat)
    beat = time.perf_counter()
import atexit; atexit._run_exitfuncs()
answer(1000 * max(stalls[10:]))
"""


def plain_body_of(name):
    return f"""
from guiapp.runtime import intrinsics
intrinsics._passes_trial = lambda each: each.plain is not intrinsics.{name}
"""


def replacing(module, name, value):
    """Both sides import the module at the same point."""
    return f"import {module}\n", f"import {module}\n{module}.{name} = {value}\n"


NOTHING = "lambda *_: None"
# The unit, the measure, what runs before it with and without the trick, and the cache that it needs.
TRICKS = {
    "interpreting": (
        "CPU ms",
        SMALL_RUN,
        replacing("guiapp.runtime.kernels", "LARGEST_INTERPRETED_ARRAY", -1),
        "",
    ),
    "interpreting-at-first": (
        "CPU ms",
        SMALL_RUN,
        replacing("guiapp.runtime.kernels", "LARGEST_INTERPRETED_ARRAY", -1),
        "empty",
    ),
    "no-blas": (
        "CPU ms",
        DETECT,
        replacing("guiapp.runtime.kernels", "_start_numba_without_blas", NOTHING),
        "",
    ),
    "import-hook": ("CPU ms", LAUNCH_CPU, replacing("guiapp.cli.window", "_import_qt", NOTHING), ""),
    "gc-freeze": ("CPU ms", LAUNCH_CPU, replacing("gc", "freeze = gc.disable", NOTHING), ""),
    "late-warm-up": (
        "CPU ms",
        PICTURE_CPU,
        replacing("guiapp.ui.launch", "_MILLISECONDS_TO_APPEAR", 0),
        "",
    ),
    "prefetch": ("CPU ms", LOUVAIN, ("", plain_body_of("prefetch")), "own"),
    "add-multiple": ("CPU ms", REDRAW, ("", plain_body_of("add_multiple")), "own"),
    "mallopt": ("peak MB", PEAK, replacing("guiapp.runtime.allocator", "return_large_blocks", NOTHING), ""),
    "nice": ("frame ms", SCRUB, replacing("guiapp.session.job_runner", "_NICENESS", 0), ""),
    "compiling-in-a-child": (
        "stall ms",
        FIRST_STALL,
        replacing("guiapp.runtime.warmup", "_compile_in_child", "lambda name: kernels.modules[name].load()"),
        "empty",
    ),
}


def compare(name, path, rounds):
    unit, measure, patches, cache = TRICKS[name]
    found = [], []
    with tempfile.TemporaryDirectory() as folder:
        for turn in range(rounds):
            for side, patch in enumerate(patches):
                variables = {"COTERIE_DATA_DIR": folder, "QT_QPA_PLATFORM": "offscreen"}
                if cache == "empty" or (cache == "own" and side == 1):
                    variables["COTERIE_CACHE_DIR"] = f"{folder}/{side}-{turn if cache == 'empty' else 0}"
                command = [sys.executable, "-c", PRELUDE + patch + measure, path]
                done = subprocess.run(
                    command,
                    env=os.environ | variables,
                    capture_output=True,
                    text=True,
                    check=False,
                    timeout=300,
                )
                if done.returncode:
                    raise SystemExit(done.stderr)
                found[side].append(float(done.stdout.split()[-1]))
    with_it, without = (
        f"{statistics.median(each):9.1f} ({min(each):.1f} to {max(each):.1f})" for each in found
    )
    print(f"{name:<22}{unit:<11} with {with_it:<30} without {without}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("path", type=Path, metavar="EDGE_LIST")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", nargs="*", default=TRICKS, choices=TRICKS, metavar="TRICK")
    arguments = parser.parse_args()
    for each in arguments.only:
        compare(each, arguments.path, arguments.rounds)
