"""Which parts of which lessons are done, and what help has been seen, from one launch to the next."""

from PySide6.QtCore import QObject

from guiapp.lessons.lesson_file import Lesson
from guiapp.model.lesson_record import Help, LessonRecord, LessonSource
from guiapp.ui.settings import open_settings

_GROUP, _ALONE, _HELPED = "lessons", "alone", "helped"


class LessonProgress:
    def __init__(self, parent: QObject) -> None:
        self._settings = open_settings(parent)

    @property
    def is_empty(self) -> bool:
        return _GROUP not in self._settings.childGroups()

    def helps(self, source: LessonSource, stage: int) -> tuple[Help, ...]:
        seen = str(self._settings.value(_key(source, stage, "helps"), "")).split()
        return tuple(each for each in Help if each.name in seen)

    def remember(self, record: LessonRecord) -> None:
        """A win without help is never taken away."""
        source, stage, settings = record.source, record.stage, self._settings
        if record.lasting_helps:
            seen = {*record.lasting_helps, *self.helps(source, stage)}
            settings.setValue(_key(source, stage, "helps"), " ".join(sorted(each.name for each in seen)))
        if record.win is not None and settings.value(done := _key(source, stage, "done")) != _ALONE:
            settings.setValue(done, _HELPED if record.win.helps else _ALONE)

    def describe(self, lesson: Lesson) -> str:
        """For the menu. Empty for a lesson of which no part is done."""
        parts = [self._settings.value(_key(lesson.source, at, "done")) for at in range(len(lesson.stages))]
        done = sum(each in (_ALONE, _HELPED) for each in parts)
        how_far = "✓ Done" if done == len(parts) else f"{done} of {len(parts)}"
        return f"{how_far}{', with help' if _HELPED in parts else ''}" if done else ""

    def reset(self) -> None:
        self._settings.remove(_GROUP)


def _key(source: LessonSource, stage: int, what: str) -> str:
    return f"{_GROUP}/{source.key}/{stage}/{what}"
