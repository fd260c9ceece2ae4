import networkx as nx
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QCheckBox, QColorDialog, QDialog, QLabel

from guiapp.drawing.theme import DARK, qcolour
from guiapp.layout.kinds import LayoutKind
from guiapp.model.samples import SAMPLES
from tests.ui.user import CTRL, EMPTY_CORNER, LEFT, NONE


def click_row(user, community, modifiers=NONE, click=QTest.mouseClick):
    view = user.window.side.communities.viewport()
    click(view, LEFT, modifiers, view.mapFromGlobal(user.canvas.mapToGlobal(user.row_point(community))))


def test_the_window_opens_on_the_unweighted_karate_club(user):
    assert user.window.status.facts.text().split("  ·  ") == [
        "Karate club",
        "34 nodes",
        "78 edges",
        "unweighted",
        "undirected",
    ]
    assert user.q_shown > 0.38
    assert user.window.minimumSizeHint().width() <= 1280
    assert user.window.minimumSizeHint().height() <= 680
    assert all(
        button.accessibleName() or button.text()
        for button in user.window.timeline.findChildren(QAbstractButton)
        if button.isVisible()
    )


@pytest.mark.parametrize("typed", ["2.5", "2,5"])
def test_q_follows_the_resolution_as_it_is_typed(user, typed):
    box = user.window.toolbar.resolution
    box.selectAll()
    QTest.keyClicks(box, typed)
    assert user.document.resolution == 2.5
    user.check_q()
    user.command("undo")
    assert (box.value(), user.document.resolution) == (1, 1)


def test_q_follows_weights_direction_and_the_weight_column(open_window):
    source = nx.gnm_random_graph(20, 70, seed=1, directed=True)
    for index, (_, _, data) in enumerate(source.edges(data=True)):
        data.update(weight=1 + index % 5, calls=1 + index % 3)
    user = open_window(source)
    boxes, seen = {box.text(): box for box in user.window.findChildren(QCheckBox)}, {user.q_shown}
    for title in ("Direction", "Weights"):
        QTest.mouseClick(boxes[title], LEFT, pos=QPoint(10, boxes[title].height() // 2))
        user.check_q()
        seen.add(user.q_shown)
    user.menu("weight-column")["calls"].trigger()
    user.check_q()
    assert len(seen | {user.q_shown}) == 4
    assert user.window.status.facts.text().endswith("weighted by calls  ·  directed")
    assert boxes["Weights"].isChecked()


def test_renaming_keeps_markup_as_text(user):
    click_row(user, 1)
    click_row(user, 1, click=QTest.mouseDClick)
    selection = user.window.focusWidget()
    QTest.keyClicks(selection, "<b>R&D</b> 1")
    QTest.keyClick(selection, Qt.Key.Key_Return)
    user.qtbot.waitUntil(lambda: user.document.styles.name(1) == "<b>R&D</b> 1")
    rows = user.window.side.communities.rows
    assert "<b>" not in rows.data(rows.index(1, 0), Qt.ItemDataRole.ToolTipRole)
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in user.window.findChildren(QLabel))
    user.command("undo")
    assert rows.data(rows.index(1, 0)) == "Orange (node 1)"


def test_recolouring(user):
    user.click(17)
    user.command("recolour")
    dialog = user.dialog(QColorDialog)
    dialog.setCurrentColor(QColor("#aa1122"))
    dialog.accept()
    assert user.canvas.picture.scene.colours[16] == 0xAA1122


def test_merging_rows(user):
    sizes = user.document.partition.sizes.tolist()
    click_row(user, 2)
    click_row(user, 1, CTRL)
    user.key(Qt.Key.Key_M)
    assert user.document.partition.sizes.tolist()[1:3] == [sizes[1] + sizes[2], 0]
    user.check_q()


def test_the_context_menu_moves_and_merges_with_the_change_shown(user):
    point = user.at(17)
    QApplication.sendEvent(
        user.canvas, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, user.canvas.mapToGlobal(point))
    )
    assert user.window.commands.menus["context"].isVisible()
    user.window.commands.menus["context"].close()
    for menu in ("move-to", "merge-into"):
        before = user.true_q()
        text, action = next(iter(user.menu(menu).items()))
        action.trigger()
        assert user.true_q() - before == pytest.approx(
            float(text.split("\t")[1].replace("−", "-")), abs=5.1e-5
        )


def test_pan_zoom_and_fit(user):
    start, apart = user.at(1), (user.at(1) - user.at(34)).manhattanLength()
    user.drag(EMPTY_CORNER, EMPTY_CORNER + QPoint(40, 25))
    assert user.at(1) == start + QPoint(40, 25)
    anchor = QPointF(user.at(1))
    wheel = QWheelEvent(
        anchor,
        anchor,
        QPoint(),
        QPoint(0, 360),
        Qt.MouseButton.NoButton,
        NONE,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(user.canvas, wheel)
    user.qtbot.waitUntil(lambda: (user.at(1) - user.at(34)).manhattanLength() > 2 * apart)
    assert (QPointF(user.at(1)) - anchor).manhattanLength() <= 2
    user.key(Qt.Key.Key_F)
    user.qtbot.waitUntil(lambda: user.at(1) == start)


def test_hover_makes_the_neighbours_stand_out(user):
    def pixel(name):
        return user.canvas.grab().toImage().pixelColor(user.at(name) - QPoint(7, 0))

    user.command("labels")
    neighbour, stranger = (qcolour(int(user.canvas.picture.scene.colours[at])) for at in (6, 33))
    user.move(17)
    assert user.canvas.hovered == 16
    user.qtbot.waitUntil(lambda: pixel(34).lightness() > stranger.lightness() + 30)
    user.qtbot.waitUntil(lambda: pixel(7) == neighbour)


def test_finding_a_node(open_window):
    user = open_window(nx.les_miserables_graph())
    user.key(Qt.Key.Key_F, CTRL)
    QTest.keyClicks(user.window.finder, "valj")
    QTest.keyClick(user.window.finder, Qt.Key.Key_Return)
    assert user.selected() == {"Valjean"}


def test_the_dark_theme(user):
    user.command("theme-dark")
    user.qtbot.waitUntil(lambda: user.canvas.grab().toImage().pixelColor(3, 3) == qcolour(DARK.canvas))
    assert user.window.side.grab().toImage().pixelColor(3, 3) == qcolour(DARK.panel)


@pytest.mark.parametrize("kind", LayoutKind)
def test_a_layout_is_one_undo_step_and_leaves_q_alone(user, kind):
    user.drag(9, EMPTY_CORNER)
    by_hand, q = user.document.positions, user.q_shown
    user.command(f"layout-{kind}")
    user.wait()
    settled = user.document.positions
    assert (settled != by_hand).any()
    assert user.window.status.activity.text() == f"{kind.label} layout settled"
    user.command("undo")
    assert (user.document.positions == by_hand).all()
    user.command("redo")
    assert (user.document.positions == settled).all()
    assert user.q_shown == q


def test_every_sample_opens(user):
    for sample in SAMPLES:
        user.command(f"sample-{sample.title}")
        user.wait()
        assert user.window.windowTitle().startswith(sample.title)
        user.check_q()


@pytest.mark.parametrize("count", [0, 1, 5])
def test_without_edges_q_is_a_dash_with_its_reason(open_window, count):
    user = open_window(nx.empty_graph(count))
    assert (user.text("modularity"), user.text("remark")) == (
        "–",
        "Q is undefined because the graph has no edges.",
    )
    assert not user.window.commands["watch-louvain"].isEnabled()
    if count:
        user.drag(0, EMPTY_CORNER)
        assert user.at(0) == EMPTY_CORNER


def test_about_this_graph(user):
    user.command("about-graph")
    texts = [label.text() for label in user.dialog(QDialog).findChildren(QLabel)]
    assert texts[texts.index("Components") + 1] == "1"


def test_macos_is_told_which_entries_to_move_to_the_applications_menu(user):
    entries = [each for menu in user.window.commands.menus.values() for each in menu.actions()]
    roles = {each.objectName(): each.menuRole().name for each in entries if each.text()}
    assert {name: role for name, role in roles.items() if role != "NoRole"} == {
        "quit": "QuitRole",
        "about": "AboutRole",
    }
