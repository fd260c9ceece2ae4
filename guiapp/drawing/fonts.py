"""The application's font."""

import os
import sys
from contextlib import suppress
from pathlib import Path
lazy import winreg

from PySide6.QtCore import QLoggingCategory
from PySide6.QtGui import QFont, QFontDatabase, QGuiApplication


def choose_font() -> None:
    """Inter where it is installed, and otherwise the system's own."""
    # Or Qt lists every font that it passes over for a name in a rare script.
    QLoggingCategory.setFilterRules("qt.text.font.db.warning=false")
    preferred = ["Inter"]
    # Offscreen on Windows, Qt looks for fonts only in a folder of its own, which its wheels lack.
    if sys.platform == "win32" and QGuiApplication.platformName() == "offscreen":
        for path in _installed_on_windows():
            QFontDatabase.addApplicationFont(str(path))
        preferred += ["Segoe UI", "Tahoma"]
    if family := next(filter(QFontDatabase.hasFamily, preferred), None):
        QGuiApplication.setFont(QFont(family, QGuiApplication.font().pointSize()))


def _installed_on_windows() -> list[Path]:
    paths: set[Path] = set()
    if sys.platform == "win32":
        folder = Path(os.environ["SYSTEMROOT"], "Fonts")
        name = r"Software\Microsoft\Windows NT\CurrentVersion\Fonts"
        for root in (winreg.HKEY_LOCAL_MACHINE, winreg.HKEY_CURRENT_USER):
            with suppress(OSError), winreg.OpenKey(root, name) as key:
                values = (winreg.EnumValue(key, index)[1] for index in range(winreg.QueryInfoKey(key)[1]))
                paths.update(folder / value for value in values if isinstance(value, str))
    return sorted(path for path in paths if path.suffix.lower() in (".ttf", ".ttc", ".otf"))
