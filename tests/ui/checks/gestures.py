from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.ui.user import LEFT, NONE


def press(user, button):
    assert button.isVisible()
    assert button.isEnabled()
    QTest.mouseClick(button, LEFT)
    user.wait()


def click_row(user, table, row):
    point = table.visualRect(table.model().index(row, 0)).center()
    QTest.mouseClick(table.viewport(), LEFT, NONE, point)
    user.wait()


def click_plot(user, plot, point):
    QTest.mouseClick(plot.viewport(), LEFT, NONE, point.toPoint())
    user.wait()


def choose(user, choice, text):
    target = choice.findText(text)
    assert target >= 0
    while choice.currentIndex() != target:
        QTest.keyClick(choice, Qt.Key.Key_Down if choice.currentIndex() < target else Qt.Key.Key_Up)
    user.wait()


def figures(page):
    return [label.text() for label in page.figures.values.values()]
