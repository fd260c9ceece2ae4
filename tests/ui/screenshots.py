"""Remakes the manual's pictures. It is no test, but borrows the tests' way of driving the window.

python3 packaging/run_tests.py tests/ui/screenshots.py
"""

from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt

from tests.ui import journeys

IMAGES = Path(__file__).parents[2] / "docs" / "images"


@pytest.fixture
def user(open_window):
    IMAGES.mkdir(exist_ok=True)
    user = open_window()
    user.window.resize(1366, 768)
    journeys.still(user)
    return user


def keep(widget, name):
    path = IMAGES / f"{name}.png"
    assert widget.grab().save(str(path))
    with Image.open(path) as image:
        image.convert("RGB").save(path, optimize=True)


def test_window(user):
    user.document.rename(user.community(1), "Instructor")
    user.document.rename(user.community(34), "President")
    user.drag(29, (user.at(3) + user.at(1) + user.at(8)) / 3 + QPoint(0, 26))
    user.press(29)
    user.move((user.at(28) + user.at(25) + user.at(32)) / 3)
    journeys.still(user)
    keep(user.window, "window")
    user.key(Qt.Key.Key_Escape)
    user.release()


def test_front(user):
    user.command("sample-Les Misérables")
    user.wait()
    user.command("run-leiden")
    journeys.still(user)
    names = {
        "Valjean": "Valjean’s circle",
        "Enjolras": "The students",
        "Thenardier": "The underworld",
        "Myriel": "The bishop’s town",
        "Fantine": "Fantine’s youth",
        "Champmathieu": "The trial",
    }
    for member, name in names.items():
        user.document.rename(user.community(member), name)
    user.window.notices.dismiss("file")
    journeys.find(user, "Gavroche")
    user.qtbot.wait(1000)
    keep(user.window, "front")


def test_slices(user, tmp_path):
    next(journeys.historian(user, tmp_path))
    for _ in range(3):
        user.key(Qt.Key.Key_Right)
    user.window.notices.dismiss("file")
    journeys.still(user)
    keep(user.window, "slices")


def test_film(user):
    user.window.exporter.export_film(IMAGES / "karate.gif")
    user.wait()
    assert "Exported" in user.notices


def test_researcher(user, tmp_path):
    user.command("sample-Les Misérables")
    names = {"Enjolras": "The students", "Myriel": "Digne", "Tholomyes": "Fantine's youth"}
    for name, widget in journeys.researcher(user, tmp_path, [], names):
        user.qtbot.wait(400)
        keep(widget, f"researcher-{name}")


def test_analyst(user, tmp_path):
    user.command("sample-Large planted partition")
    for name, widget in journeys.analyst(user, tmp_path):
        user.qtbot.wait(400)
        keep(widget, f"analyst-{name}")
