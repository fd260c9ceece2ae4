"""What goes into the bundle. PyInstaller's own choice is far larger, and holds GPL code."""

import importlib.util
import py_compile
import re
import subprocess
import sys
import sysconfig
from pathlib import Path, PurePath

Entry = tuple[str, str, str]
"""PyInstaller's record of a file: its name in the bundle, where it comes from, and its kind."""

_UNUSED = {
    # Python's links to readline and gdbm, which are GPL, and to terminals and tools.
    "": "readline dbm _uuid sqlite3 curses tkinter setuptools pkg_resources pydoc_data",
    "PySide6.": "QtDBus QtNetwork QtPrintSupport QtTest QtUiTools",
    "PIL.": "_avif _webp _imagingcms _imagingft _imagingtk ImageTk",
    "lxml.": "isoschematron objectify",
    "numba.np.ufunc.": "omppool tbbpool",
    "pyqtgraph.": "examples opengl jupyter",
    "pyarrow.": "_azurefs _flight _gcsfs _hdfs _s3fs _orc _dataset_orc _pyarrow_cpp_tests _substrait flight",
}
UNUSED_MODULES = [package + name for package, names in _UNUSED.items() for name in names.split()]
# Only the Python API uses these, and igraph is GPL.
UNUSED_MODULES += ["IPython", "igraph", "matplotlib", "pandas", "polars"]

_QT_MODULES = {"Core", "DBus", "Gui", "OpenGL", "OpenGLWidgets", "Svg", "WaylandClient", "Widgets", "XcbQpa"}
_QT_PLUGIN = re.compile(
    r"q(xcb|wayland|cocoa|windows|offscreen|svg|svgicon|xdgdesktopportal)|xdg-shell|adwaita|bradient"
    r"|(compose|ibus)platforminputcontextplugin"
)
_UNUSED_BINARY = re.compile(
    r"arrow_(python_)?(azure|flight|gcs|s3)|opengl32sw|libarrow_python\w*\.so(\.\d+\.0\.0)?$"
)
# Every Linux has these, and a copy from the build machine would be too old for some desktops' libraries.
_SYSTEM_RUNTIME = re.compile(r"lib(stdc\+\+|gcc_s)\.so")
# Many desktops lack these. Qt takes its other libraries, such as fontconfig and D-Bus, from the desktop.
_XCB_UTILITY = re.compile(r"libxcb-(cursor|icccm|image|keysyms|render-util|util)\.so")
_UNUSED_DATA = re.compile(
    r"^PySide6/(Qt/)?translations/|^pyarrow/(include|includes|src|tests)/|\.(pyx|pxd|pxi|pyi|h)$"
    r"|^lxml/(includes|isoschematron)/|\.dist-info/direct_url\.json$"
)


def own_modules(package: Path) -> list[str]:
    """All of them, since formats and commands are imported by name."""
    paths = (path.relative_to(package.parent).with_suffix("") for path in sorted(package.rglob("*.py")))
    return [".".join(path.parts).removesuffix(".__init__") for path in paths]


def bytecode(package: Path, folder: Path) -> list[tuple[str, str]]:
    """A bundle writes no bytecode, so without this it would parse Coterie's source at every start."""
    files = []
    for source in package.rglob("*.py"):
        name = source.relative_to(package.parent)
        target = Path(importlib.util.cache_from_source(name))
        by_content = py_compile.PycInvalidationMode.CHECKED_HASH
        py_compile.compile(str(source), str(folder / target), str(name), True, invalidation_mode=by_content)
        files.append((str(folder / target), str(target.parent)))
    return files


def qt_module(name: str) -> str | None:
    """'Gui' for libQt6Gui.so.6, Qt6Gui.dll, QtGui.framework/… and PySide6.QtGui."""
    found = re.search(r"(?:^|[/\\.])(?:lib)?Qt6?([A-Z0-9]\w+)", name)
    return found and found[1]


def is_from_a_wheel(source: str) -> bool:
    return any(Path(source).is_relative_to(sysconfig.get_path(kind)) for kind in ("purelib", "platlib"))


def needed_binaries(binaries: list[Entry]) -> list[Entry]:
    kept = [entry for entry in binaries if _is_used(PurePath(entry[0]))]
    if sys.platform != "linux":
        return kept
    from PyInstaller.depend.bindepend import get_imports

    python = [
        source
        for name, source, kind in kept
        if not is_from_a_wheel(source) and (kind == "EXTENSION" or name.startswith("libpython"))
    ]
    for_python = {PurePath(name).name for source in python for name, _ in get_imports(source)}

    def is_needed(name: str, source: str) -> bool:
        if is_from_a_wheel(source) or source in python or _XCB_UTILITY.match(name):
            return True
        return name in for_python and not _SYSTEM_RUNTIME.match(name)

    return [entry for entry in kept if is_needed(*entry[:2])]


def needed_data(data: list[Entry], binaries: list[Entry]) -> list[Entry]:
    """Links to libraries count as data, and go when their library goes."""
    libraries = {PurePath(name) for name, _, _ in binaries}

    def is_needed(name: PurePath, source: str, kind: str) -> bool:
        if kind == "SYMLINK" and ".framework" not in source + str(name):
            return name.parent / source in libraries
        return _is_used(name) and not _UNUSED_DATA.search(name.as_posix())

    return [entry for entry in data if is_needed(PurePath(entry[0]), *entry[1:])]


def strip_symbols(folder: Path) -> None:
    """Only where it saves much. Stripping breaks some of the libraries that wheels have relinked."""
    patterns = ("libpython*", "python3*/lib-dynload/*.so", "llvmlite/binding/libllvmlite.so")
    files = [file for pattern in patterns for file in folder.glob(pattern)]
    subprocess.run(["strip", "--strip-unneeded", *files], check=True)


def _is_used(name: PurePath) -> bool:
    if name.parts[0] == "PySide6" and "plugins" in name.parts:
        return bool(_QT_PLUGIN.fullmatch(name.stem.removeprefix("lib")))
    if (name.parts[0] == "PySide6" or len(name.parts) == 1) and (module := qt_module(str(name))):
        return module in _QT_MODULES
    return not _UNUSED_BINARY.search(name.name)
