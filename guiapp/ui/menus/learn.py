"""The Learn menu."""

from collections.abc import Callable

from guiapp.ui.actions import Command, Menu
from guiapp.ui.lessons.presenter import LessonPresenter


def learn_menu(lessons: LessonPresenter, explain: Callable[[], object]) -> Menu:
    return Menu(
        "learn", "&Learn", [Command("explain", "&Explain the Score", explain), None, *lessons.entries()]
    )
