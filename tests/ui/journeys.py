"""The tutorials, as a user goes through them. Each yields where the manual has a picture."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from guiapp.ui.appearance.dialog import AppearanceDialog
from guiapp.ui.export.dialog import ExportDialog
from tests.ui.user import CTRL, LEFT, SHIFT


def still(user):
    user.wait()
    user.qtbot.waitUntil(user.window.isActiveWindow)
    user.qtbot.wait(260)
    user.wait()


def find(user, text):
    user.key(Qt.Key.Key_F, CTRL)
    QTest.keyClicks(user.window.finder, text)
    user.qtbot.waitUntil(lambda: user.window.finder.offered.isVisible(), timeout=20_000)
    user.qtbot.wait(100)
    QTest.keyClick(user.window.finder, Qt.Key.Key_Return)
    still(user)
    (name,) = user.selected()
    return name


def largest_communities(user):
    return np.argsort(-user.document.partition.sizes, kind="stable").tolist()


def other_community(user, name):
    return next(each for each in largest_communities(user) if each != user.community(name))


def export(user, path, preset=None):
    user.key(Qt.Key.Key_E, CTRL)
    dialog = user.dialog(ExportDialog)
    dialog.resize(1100, 660)
    dialog.format.choose(path.suffix)
    if preset is not None:
        dialog.sizing.preset.setCurrentText(preset)
        dialog.sizing.preset.activated.emit(dialog.sizing.preset.currentIndex())
    user.qtbot.waitUntil(lambda: dialog.is_current, timeout=60_000)
    yield "export", dialog
    QTest.mouseClick(dialog.export, LEFT)
    user.choose_file(path)
    still(user)


def click_row(user, community):
    table = user.window.side.communities
    row = table.rows.index(table.rows.communities.tolist().index(community), 0)
    table.scrollTo(row)
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(row).center())
    still(user)
    assert np.array_equal(user.document.selection, user.document.partition.members(community))


def open_tables(user, edges, nodes):
    user.command("open")
    user.choose_file(edges)
    user.command("join-nodes")
    user.choose_file(nodes)
    user.command("largest-component")


def researcher(user, folder, corrected, group_names, preset=None):
    user.wait()
    user.command("run-leiden")
    still(user)
    user.window.notices.dismiss("file")
    click_row(user, largest_communities(user)[0])
    yield "profile", user.window
    for text in corrected:
        name = find(user, text)
        user.press(name)
        user.move(user.row_point(other_community(user, name)))
        user.release()
    for member, group_name in group_names.items():
        find(user, member)
        user.command("rename")
        selection = user.window.focusWidget()
        QTest.keyClicks(selection, group_name)
        QTest.keyClick(selection, Qt.Key.Key_Return)
        user.qtbot.waitUntil(lambda name=group_name: name in user.document.styles.names.values())
    user.command("select-none")
    user.key(Qt.Key.Key_J, CTRL)
    appearance = user.dialog(AppearanceDialog)
    appearance.colour_by.setCurrentText("Participation")
    appearance.colour_by.activated.emit(appearance.colour_by.currentIndex())
    appearance.accept()
    user.window.activateWindow()
    still(user)
    assert user.document.state.appearance.colour_by == "participation"
    yield from export(user, folder / "figure.pdf", preset)
    user.command("export-membership")
    user.choose_file(folder / "membership.csv")
    still(user)
    user.key(Qt.Key.Key_C, CTRL | SHIFT)
    user.dialog(QDialog).close()
    (folder / "methods.txt").write_text(QApplication.clipboard().text(), encoding="utf-8")


def analyst(user, folder):
    still(user)
    user.window.notices.dismiss("file")
    user.command("attributes")
    user.qtbot.waitUntil(lambda: user.window.attributes.live.is_current, timeout=60_000)
    still(user)
    yield "attributes", user.window
    user.window.side.tabs.setCurrentIndex(0)
    click_row(user, largest_communities(user)[0])
    user.command("matrix")
    matrix = user.window.wide.show_page("Matrix")
    user.qtbot.waitUntil(lambda: matrix.view.picture is not None, timeout=60_000)
    still(user)
    yield "matrix", user.window
    QTest.mouseClick(user.window.wide.close_button, LEFT)
    user.command("select-none")
    user.canvas.setFocus()
    user.key(Qt.Key.Key_C)
    still(user)
    graph, members = user.document.graph, user.document.partition.members(largest_communities(user)[1])
    QTest.mouseDClick(user.canvas, LEFT, pos=user.at(graph.names[members[0]]))
    still(user)
    assert user.canvas.picture.scene.graph.node_count == len(members)
    user.key(Qt.Key.Key_A, CTRL)
    user.key(Qt.Key.Key_S)
    user.wait()
    user.key(Qt.Key.Key_Escape)
    still(user)
    assert len(set(user.document.partition.membership[members])) > 1
    name = find(user, str(graph.names[graph.ranking[7]]))
    before = user.community(name)
    next(iter(user.menu("move-to").values())).trigger()
    assert user.community(name) != before
    user.key(Qt.Key.Key_Escape)
    user.key(Qt.Key.Key_C)
    still(user)
    for _ in export(user, folder / "overview.png"):
        pass
    for table in ("nodes", "communities"):
        user.command(f"export-{table}")
        user.choose_file(folder / f"{table}.csv")


def historian(user, folder):
    """Yields the number of communities in each slice, after each run."""

    def run(coupling=None):
        if coupling is not None:
            user.window.toolbar.coupling.selectAll()
            QTest.keyClicks(user.window.toolbar.coupling, f"{coupling}\r")
        user.command("run-leiden")
        user.wait()
        slices, membership = user.document.graph.slices, user.document.partition.membership
        return [len(set(membership[slices.copies_in(index)])) for index in range(len(slices))]

    user.command("sample-Drifting groups")
    user.wait()
    yield run()
    for _ in range(3):
        user.key(Qt.Key.Key_Right)
    assert user.window.slices.bar.name.text() == "time 4"
    yield run(5)
    yield run(0.5)
    assert find(user, "1") == "1 (time 4)"
    rows = user.window.side.profile.rows
    rows.scrollTo(row := rows.rows.index(8))
    QTest.mouseClick(rows.viewport(), LEFT, pos=rows.visualRect(row).center())
    user.wait()
    home, target = user.community("1 (time 8)"), other_community(user, "1 (time 8)")
    user.press("1 (time 8)")
    user.move(user.row_point(target))
    user.key(Qt.Key.Key_A)
    user.release()
    assert [user.community(f"1 (time {time})") for time in (7, 8, 9)] == [home, target, target]
    user.key(Qt.Key.Key_Z, CTRL)
    user.command("export-membership")
    user.choose_file(folder / "membership.csv")
