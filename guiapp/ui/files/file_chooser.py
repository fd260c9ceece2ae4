"""File dialogs, and the files and folder that were used last."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from guiapp.ui.settings import open_settings

Formats = Mapping[str, tuple[str, ...]]
_MOST_RECENT = 10


class FileChooser:
    def __init__(self, window: QWidget) -> None:
        self._window = window
        self._settings = open_settings(window)

    @property
    def recent(self) -> list[Path]:
        self._settings.sync()
        listed = self._settings.value("recent", [], list)
        return [Path(each) for each in listed] if isinstance(listed, list) else []

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent])
        self._settings.setValue("recent", [str(each) for each in paths][:_MOST_RECENT])
        self.remember_folder(path)

    def remember_folder(self, path: Path) -> None:
        """The next dialog starts beside this file."""
        self._settings.setValue("folder", str(path.absolute().parent))

    def forget_recent(self) -> None:
        self._settings.remove("recent")

    def to_read(self, title: str, formats: Formats, chosen: Callable[[Path], None]) -> None:
        self.to_read_several(
            title, formats, lambda paths: chosen(paths[0]), QFileDialog.FileMode.ExistingFile
        )

    def to_read_several(
        self,
        title: str,
        formats: Formats,
        chosen: Callable[[list[Path]], None],
        mode: QFileDialog.FileMode = QFileDialog.FileMode.ExistingFiles,
    ) -> None:
        everything = tuple(extension for extensions in formats.values() for extension in extensions)
        dialog: QFileDialog = self._dialog(title, lambda _: chosen(list(map(Path, dialog.selectedFiles()))))
        dialog.setFileMode(mode)
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
        dialog.setNameFilters([*_filters({"All that Coterie reads": everything, **formats}), "All files (*)"])
        dialog.open()

    def to_write(self, title: str, formats: Formats, stem: str, chosen: Callable[[Path], None]) -> None:
        dialog = self._dialog(title, chosen)
        suffixes = {
            text: extensions[0] for text, extensions in zip(_filters(formats), formats.values(), strict=True)
        }
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilters(list(suffixes))
        # The dialog adds the suffix itself, so that it asks before replacing the file that is really meant.
        dialog.setDefaultSuffix(first := next(iter(suffixes.values())))
        dialog.filterSelected.connect(lambda text: dialog.setDefaultSuffix(suffixes[text]))
        dialog.selectFile(stem + first)
        # In Qt's own dialog, the list of existing names takes the click on Save and offers files to lose.
        for field in dialog.findChildren(QLineEdit):
            field.setCompleter(None)  # type: ignore[arg-type]
        dialog.open()

    def _dialog(self, title: str, chosen: Callable[[Path], None]) -> QFileDialog:
        def accept() -> None:
            path = Path(dialog.selectedFiles()[0])
            self.remember_folder(path)
            chosen(path)

        # Given no folder that exists, Qt starts wherever the last dialog was left, even a cancelled one.
        folder = Path(str(self._settings.value("folder", str(Path.home()))))
        dialog = QFileDialog(self._window, title, str(folder if folder.is_dir() else Path.home()))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(accept)
        return dialog


def _filters(formats: Formats) -> list[str]:
    return [
        f"{title} ({' '.join('*' + each for each in extensions)})" for title, extensions in formats.items()
    ]
