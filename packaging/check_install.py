"""Install Coterie outside the checkout, from a git URL and from a wheel, and use each installation.

The git URL gives the last commit, and the wheel the working tree. Linux only.
"""

import argparse
import re
import subprocess
import sys
import tomllib
from pathlib import Path

from environment import ROOT, Environment, install_qt_libraries, install_test_tools
from trial.screen import virtual_screen
from trial.steps import try_commands, try_everything, try_window
from trial.visitor import Visitor, require, scratch_folder


def lowest_versions() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = [*project["dependencies"], *project["optional-dependencies"]["test"]]
    return ["==".join(re.match(r"([\w-]+)>=([\d.]+)", each).groups()) for each in requirements]


def check(scratch: Path, python: str, *, lowest: bool, tests: bool) -> None:
    environment = Environment(scratch / "environment")
    environment.create(python)
    program, constraints = environment.scripts / "coterie", scratch / "constraints.txt"
    # A floor with no wheel for this Python is wrong, and would otherwise be compiled for many minutes.
    constraints.write_text("\n".join(["--only-binary :all:", *lowest_versions()] if lowest else []))

    print("From a git URL:", flush=True)
    environment.install("--constraint", str(constraints), f"git+{ROOT.as_uri()}")
    visitor = Visitor(program, scratch / "git")
    try_commands(visitor, environment.python)
    with virtual_screen() as screen:
        try_window(visitor, screen)
    environment.pip("uninstall", "--yes", "coterie")

    print("From a wheel, read-only:", flush=True)
    environment.pip("wheel", "--no-deps", "--wheel-dir", str(scratch), str(ROOT))
    wheel = next(scratch.glob("*.whl"))
    environment.install("--constraint", str(constraints), str(wheel))
    try_everything(Visitor(program, scratch / "wheel"), environment.home, environment.python)

    if tests:
        install_test_tools()
        subprocess.run(["chmod", "-R", "u+w", environment.home], check=True)
        environment.install("--constraint", str(constraints), "--editable", f"{ROOT}[test]")
        require(subprocess.call([environment.python, "-m", "pytest", "-q"], cwd=ROOT) == 0, "the tests")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lowest", action="store_true", help="use the lowest versions in pyproject.toml")
    parser.add_argument("--python", default=sys.executable, metavar="EXE", help="install for this Python")
    parser.add_argument("--tests", action="store_true", help="then run the test suite with the same versions")
    arguments = parser.parse_args()
    install_qt_libraries()
    with scratch_folder() as folder:
        check(folder, arguments.python, lowest=arguments.lowest, tests=arguments.tests)
