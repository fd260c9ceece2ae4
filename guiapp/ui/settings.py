"""What the window remembers from one launch to the next."""

from PySide6.QtCore import QByteArray, QObject, QSettings
from PySide6.QtWidgets import QSplitter, QWidget

from guiapp.runtime.user_data import data_folder
from guiapp.ui.look import SYSTEM, Look
from guiapp.ui.text_size import PERCENTAGES, USUAL, text_size

_PREFERRED_WIDTH, _PREFERRED_HEIGHT, _LEAST_WIDTH = 1440, 900, 1024
_FRAME_WIDTH, _FRAME_HEIGHT = 16, 40


def open_settings(parent: QObject) -> QSettings:
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat, parent)


class WindowSettings:
    def __init__(self, window: QWidget) -> None:
        self._window, self._settings = window, open_settings(window)

    def restore_look(self) -> Look:
        percentages = {str(each): each for each in PERCENTAGES}
        text_size.choose(percentages.get(str(self._settings.value("text-size")), USUAL))
        look = Look(self._window, str(self._settings.value("theme", SYSTEM)))
        look.changed.connect(lambda: self._settings.setValue("theme", look.choice))
        look.changed.connect(lambda: self._settings.setValue("text-size", text_size.percentage))
        return look

    def restore_layout(self) -> None:
        if not self._window.restoreGeometry(self._bytes("geometry")):
            room = self._window.screen().availableSize()
            width = max(min(_PREFERRED_WIDTH, room.width() - _FRAME_WIDTH), _LEAST_WIDTH)
            self._window.resize(width, min(_PREFERRED_HEIGHT, room.height() - _FRAME_HEIGHT))
        for key, splitter in self._splitters.items():
            splitter.restoreState(self._bytes(key))

    def save_layout(self) -> None:
        self._settings.setValue("geometry", self._window.saveGeometry())
        for key, splitter in self._splitters.items():
            self._settings.setValue(key, splitter.saveState())
        self._settings.sync()

    @property
    def _splitters(self) -> dict[str, QSplitter]:
        found = self._window.findChildren(QSplitter)
        return {f"splitter/{each.objectName()}": each for each in found if each.objectName()}

    def _bytes(self, key: str) -> QByteArray:
        value = self._settings.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()
