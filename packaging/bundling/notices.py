"""The third-party notices, gathered from the licence files of whatever was bundled."""

import json
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from bundling.licences import Origins, licence_of

_LICENCE_FILE = re.compile(r"(?i)licen[cs]e|copying|notice|copyright")
_INTRODUCTION = "Coterie's bundle includes the software below. Each part stays under its own licence."
# Qt's wheels hold no licence file.
_QT = """\
Qt and Qt for Python are copyright The Qt Company Ltd. and other contributors, and are used under the
GNU Lesser General Public License, version 3, whose text is below. They are unchanged, and are separate
libraries in the folders PySide6 and shiboken6, which you may replace with your own builds. Their
source is at https://download.qt.io/official_releases/. The code that Qt takes from others, such as
ICU, is credited at https://doc.qt.io/qt-6/licenses-used-in-qt.html."""


def write(origins: Origins, folder: Path) -> Path:
    distributions = {"pyinstaller": metadata.distribution("pyinstaller"), **origins.distributions}
    sections = {f"Python {platform.python_version()}": _joined([_python_licence()])}
    for name, each in sorted(distributions.items(), key=lambda item: item[0].lower()):
        sections[f"{name} {each.version} ({licence_of(each)})"] = _distribution_notice(each)
    for library in sorted(origins.libraries):
        if files := _library_licences(library):
            sections[library.name] = _joined(files)
    for text in sorted(Path(__file__).with_name("texts").iterdir()):
        sections[f"The text of {text.stem}, to which the notices above refer"] = text.read_text("utf-8")
    parts = [_INTRODUCTION, "\n".join(f"  {title}" for title in sections)]
    parts += [f"{'=' * 100}\n{title}\n{'=' * 100}\n\n{text}" for title, text in sections.items()]
    path = folder / "THIRD-PARTY-NOTICES.txt"
    path.write_text("\n\n".join(parts), encoding="utf-8")
    return path


def _distribution_notice(distribution: metadata.Distribution) -> str:
    """A wheel's licence files also cover the native libraries inside it."""
    paths = [Path(file.locate()) for file in distribution.files or () if ".dist-info" in file.parts[0]]
    files = [path for path in paths if _LICENCE_FILE.search(f"{path.parent.name}/{path.name}")]
    if distribution.name.lower().startswith(("pyside6", "shiboken6")):
        return f"{_QT}\n\n{_joined(files)}"
    if not files:
        sys.exit(f"The bundle was not built: {distribution.name} has no licence file to quote.")
    crates = [line for path in paths if path.name.endswith(".cyclonedx.json") for line in _components(path)]
    return "\n".join([_joined(files), *crates])


def _components(bill_of_materials: Path) -> Iterator[str]:
    """The Rust crates that a wheel was built from, which its licence file leaves out."""
    for part in json.loads(bill_of_materials.read_bytes()).get("components", ()):
        terms = ", ".join(each.get("expression", "") for each in part.get("licenses", ()))
        yield f"Built with {part['name']} {part['version']} ({terms}) {part.get('author', '')}".rstrip()


def _python_licence() -> Path:
    places = (Path(folder) / "LICENSE.txt" for folder in (sysconfig.get_path("stdlib"), sys.base_prefix))
    return next(place for place in places if place.exists())


def _library_licences(library: Path) -> list[Path]:
    """Nothing for the libraries that come with Python, whose own licence file covers them."""
    real, home = library.resolve(), Path(sys.base_prefix).resolve()
    is_pythons_own = home != Path("/usr") and real.is_relative_to(home) and not (home / "conda-meta").exists()
    if is_pythons_own or library.name.startswith("libpython") or sys.platform == "win32":
        return []
    if shutil.which("dpkg-query"):
        packages = _lines("dpkg-query", "--search", f"*/{real.parent.name}/{real.name}")
        files = [Path("/usr/share/doc", line.partition(":")[0], "copyright") for line in packages]
    elif shutil.which("rpm"):
        files = [Path(line) for line in _lines("rpm", "--query", "--licensefiles", "--file", str(real))]
    else:  # Homebrew keeps them beside lib/
        files = [path for path in real.parents[1].iterdir() if _LICENCE_FILE.search(path.name)]
    files = [file for file in files if file.is_file()]
    if not files:
        sys.exit(f"The bundle was not built: no licence file was found for {library}. Try another Python.")
    return files


def _lines(*command: str) -> list[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines()


def _joined(files: Iterable[Path]) -> str:
    return "\n\n".join(
        f"--- {file.parent.name}/{file.name} ---\n\n{file.read_text('utf-8', errors='replace')}"
        for file in files
    )
