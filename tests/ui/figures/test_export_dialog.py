import numpy as np
import pytest
from lxml import etree
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from guiapp.ui.export.dialog import ExportDialog
from tests.drawing.pictures import pixels_of
from tests.ui.user import CTRL, LEFT


def opened(user):
    user.key(Qt.Key.Key_E, CTRL)
    dialog = user.dialog(ExportDialog)
    settle(user, dialog)
    return dialog


def settle(user, dialog):
    user.qtbot.waitUntil(lambda: dialog.is_current, timeout=30_000)


def pick(choice, start):
    QTest.keyClick(choice, Qt.Key.Key_Home)
    for _ in range(choice.findText(start, Qt.MatchFlag.MatchStartsWith)):
        QTest.keyClick(choice, Qt.Key.Key_Down)
    assert choice.currentText().startswith(start)


def type_into(box, text):
    box.selectAll()
    QTest.keyClicks(box, text)


def save(user, dialog, path):
    settle(user, dialog)
    QTest.mouseClick(dialog.export, LEFT)
    user.choose_file(path)


def test_the_file_is_what_the_preview_showed(user, tmp_path):
    dialog = opened(user)
    pick(dialog.sizing.preset, "One column")
    pick(dialog.background, "Dark")
    type_into(dialog.sizing.dpi, "600")
    save(user, dialog, tmp_path / "figure")
    assert not dialog.isVisible()
    assert "Exported figure.png" in user.notices
    image = Image.open(tmp_path / "figure.png").convert("RGB")
    assert f"2,102 × {image.height:,} pixels" in dialog.summary.text()
    assert image.width == 2102
    preview = Image.fromarray(pixels_of(dialog.preview.image)[..., :3].astype(np.uint8))
    one, other = (np.asarray(each.resize((100, 80), Image.Resampling.BOX), int) for each in (image, preview))
    assert np.abs(one - other).mean() < 2


def test_another_unit_keeps_the_size_and_a_slide_has_its_shape(user):
    dialog = opened(user)
    sizing = dialog.sizing
    pick(sizing.unit, "inches")
    assert sizing.width.value() == pytest.approx(183 / 25.4, abs=0.001)
    pick(sizing.unit, "pixels")
    assert sizing.paper.pixels == pytest.approx(2161, abs=1)
    pick(sizing.preset, "Slide")
    pick(dialog.background, "Transparent")
    settle(user, dialog)
    QTest.mouseClick(dialog.copy, LEFT)
    user.wait()
    copied = QGuiApplication.clipboard().image()
    QGuiApplication.clipboard().clear()
    assert copied.size().toTuple() == (1920, 1080)
    assert copied.pixelColor(0, 0).alpha() == 0


@pytest.mark.parametrize(("width", "reason"), [("9000", "megapixels"), ("1", "too small")])
def test_an_impossible_size_is_explained_and_cannot_be_exported(user, width, reason):
    dialog = opened(user)
    type_into(dialog.sizing.width, width)
    settle(user, dialog)
    assert reason in dialog.preview.message
    assert not dialog.export.isEnabled()
    type_into(dialog.sizing.width, "89")
    settle(user, dialog)
    assert dialog.export.isEnabled()
    assert dialog.sizing.preset.currentText().startswith("One column")


def test_the_community_graph_is_exported_with_the_real_q(user, tmp_path):
    user.key(Qt.Key.Key_C)
    user.wait()
    dialog = opened(user)
    pick(dialog.format, "SVG")
    type_into(dialog.title, "Four camps")
    QTest.keyClick(dialog.legend, Qt.Key.Key_Space)
    save(user, dialog, tmp_path / "figure")
    root = etree.parse(tmp_path / "figure.svg").getroot()
    text = " ".join(each.text for each in root.iter("{*}text"))
    for words in ("Four camps", f"Q = {user.text('modularity')}", "34 nodes", "each disc is a community"):
        assert words in text
    assert root.find(".//*[@id='legend']") is None
    assert len(root.find(".//*[@id='community-1']").findall(".//{*}circle")) == 1


def test_the_current_view_holds_only_the_nodes_on_screen(user, tmp_path):
    user.canvas.camera.zoom(3, ease=False)
    on_screen = sum(user.canvas.rect().contains(user.at(name)) for name in user.document.graph.names)
    dialog = opened(user)
    pick(dialog.format, "SVG")
    pick(dialog.area, "Current view")
    save(user, dialog, tmp_path / "figure")
    root = etree.parse(tmp_path / "figure.svg").getroot()
    drawn = root.xpath("//*[starts-with(@id, 'community-')]//*[local-name() = 'circle']")
    assert 0 < on_screen <= len(drawn) <= on_screen + 4 < 34
    assert "a detail is shown" in root.findtext("{*}desc")


def test_a_failed_export_says_why(user, tmp_path):
    user.window.exporter.export_figure(tmp_path / "absent" / "figure.pdf")
    user.wait()
    assert "no such file or directory" in user.notices
