"""Compiling on all cores, and machine code that is shipped. Each case needs a process of its own."""

import subprocess
import sys

TWO_CORES = "kernels.core_count = lambda: 2\n"
HITS = "def hits(module): return sum(module.sum_of_squares.machine_code.stats.cache_hits.values())\n"


def test_another_core_compiles_what_is_needed_next_without_running_the_script_again(fresh, tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text(
        f"import numpy as np\nfrom guiapp.runtime import kernels\n{TWO_CORES}{HITS}"
        "import first, second\nprint('started')\nfirst.sum_of_squares(np.ones(10_000))\n"
        "print(second.sum_of_squares(np.ones(10_000)), hits(first), hits(second))\n"
    )
    run = f"import subprocess; subprocess.run([sys.executable, {str(script)!r}], check=True)"
    assert fresh(run) == ["started", "10000.0", "0", "1"]


def test_a_compiler_that_cannot_start_only_costs_time_and_a_terminal_is_told_once(fresh):
    script = f"""{TWO_CORES}{HITS}
import first, second, io
sys.executable, sys.stderr = "missing", io.StringIO()
sys.stderr.isatty = lambda: True
print(first.sum_of_squares(large), second.sum_of_squares(large), hits(second))
print(sys.stderr.getvalue().count("first use"))
"""
    assert fresh(script) == ["10000.0", "10000.0", "0", "1"]


def test_a_frozen_program_is_never_started_as_a_compiler(fresh):
    script = f"""{TWO_CORES}
import first, second
sys.frozen = True
print(first.sum_of_squares(large), kernels.compilers.was_requested("second"))
"""
    assert fresh(script) == ["10000.0", "False"]


def test_shipped_machine_code_serves_a_program_that_was_moved(fresh, tmp_path):
    shipped, moved = tmp_path / "shipped", tmp_path / "moved"
    fresh(f"""
        import first, shutil
        first.sum_of_squares(large)
        shutil.copytree(kernels.modules["first"].folder(), {str(shipped / "first")!r})
    """)
    moved.mkdir()
    (tmp_path / "first.py").rename(moved / "first.py")
    script = f"""{HITS}
import pathlib
sys.path.insert(0, {str(moved)!r})
kernels.SHIPPED = pathlib.Path({str(shipped)!r})
import first
print(first.sum_of_squares(large), hits(first))
"""
    assert fresh(script, cache="another") == ["10000.0", "1"]
    assert not (tmp_path / "another").exists()


def test_precompiling_finds_every_kernel():
    script = """
import importlib, pkgutil, guiapp
from guiapp.runtime import kernels, precompile
found = len(precompile.all_kernel_modules())
for each in pkgutil.walk_packages(guiapp.__path__, "guiapp."):
    if not each.name.startswith(("guiapp.__main__", "guiapp.ui", "guiapp.api")):
        importlib.import_module(each.name)
print(found == len(kernels.modules) > 0)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["True"]
