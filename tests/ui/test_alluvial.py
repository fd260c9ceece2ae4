import csv

import networkx as nx
import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from guiapp.api.sources import read_any
from guiapp.drawing.alluvial_picture import Part
from guiapp.formats.options import ReadOptions
from guiapp.graph.provenance import Slicing
from guiapp.model.samples import Sample
from guiapp.session import by_hand
from guiapp.ui.export.dialog import ExportDialog
from guiapp.ui.export.film_dialog import FilmDialog
from guiapp.ui.lessons.generator_dialog import GeneratorDialog
from guiapp.ui.slices.events_page import EventsPage
from tests.ui.test_slices import offered, sliced  # noqa: F401
from tests.ui.user import LEFT


def painted(user):
    view = user.window.slices.bar.diagram
    user.qtbot.waitUntil(lambda: view.live.is_current and view.live.result is not None)
    return view, view.live.result.picture


def selected(user):
    return sorted(user.document.graph.names[each] for each in user.document.selection)


def test_clicks_go_to_a_slice_or_select_a_ribbon_or_a_block(sliced):  # noqa: F811
    view, picture = painted(sliced)
    QTest.mouseClick(view, LEFT, pos=QPointF(picture.middles[2], 8).toPoint())
    assert (sliced.document.slice_index, selected(sliced)) == (2, [])
    ribbon = Part(False, int(picture.diagram.ribbons.sizes.argmin()))
    point = picture.outline(ribbon).boundingRect().center().toPoint()
    QTest.mouseMove(view, point)
    assert "1 node from Ann’s group in" in view.toolTip()
    QTest.mouseClick(view, LEFT, pos=point)
    assert [each.split()[0] for each in selected(sliced)] == ["Cat"]
    assert (len(view.route.strands), len(view.route.stops)) == (2, 3)
    block = int(picture.diagram.blocks_of(np.array([sliced.document.graph.index_of("Zed (2003)")]))[0])
    QTest.mouseClick(view, LEFT, pos=picture.box(block).center().toPoint())
    assert selected(sliced) == [f"{each} (2003)" for each in ("Ann", "Bob", "Dan", "Zed")]


def test_it_follows_an_edit_but_is_not_redrawn_for_another_slice(sliced):  # noqa: F811
    (_, before), document = painted(sliced), sliced.document
    document.slice_selection.show_slice(1)
    assert painted(sliced)[1] is before
    by_hand.assign(document, np.array([document.graph.index_of("Bob (2002)")]), document.unused_community())
    assert np.bincount(painted(sliced)[1].diagram.blocks.slices).tolist() == [2, 3, 2]


def test_a_path_has_a_gap_where_its_node_is_absent_and_layers_have_none(user):
    for slicing, strands in ((Slicing("time"), 1), (Slicing("time", layers=True), 0)):
        graph = nx.MultiGraph()
        for time in range(4):
            graph.add_edges_from(nx.complete_graph("abc" if time == 1 else "abcd").edges, time=time)
        user.window.opener.open_sample(
            Sample("Gap", lambda graph=graph: read_any(graph, ReadOptions()).graph, slicing)
        )
        user.wait()
        user.document.select(np.array([3]))
        route = painted(user)[0].route
        assert (len(route.strands), len(route.stops)) == (strands, 3)


def test_generated_groups_come_sliced_and_their_events_lead_to_nodes(user, tmp_path):
    user.command("generate-drifting")
    QTest.mouseClick(user.dialog(GeneratorDialog).generate, LEFT)
    user.wait()
    user.command("slice-events")
    page = user.window.findChild(EventsPage)
    user.qtbot.waitUntil(lambda: page.live.is_current and page.model.rowCount() > 0)
    row, split = next(each for each in enumerate(page.live.result.events) if each[1].kind == "split")
    QTest.mouseClick(
        page.table.viewport(), LEFT, pos=page.table.visualRect(page.model.index(row, 1)).center()
    )
    assert (user.document.slice_index, len(user.document.selection)) == (split.slice, split.nodes)
    height = page.table.rowHeight(row)
    user.document.rename(split.community, "A name that goes on " * 9)
    user.qtbot.waitUntil(lambda: page.table.rowHeight(row) > height)
    user.command("undo")
    QTest.mouseClick(page.choice.buttons["Changes by node"], LEFT)
    QTest.mouseClick(page.export, LEFT)
    user.choose_file(path := tmp_path / "changes.csv")
    user.wait()
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert len(rows) == page.model.rowCount() == 120
    assert max(int(each["changes"]) for each in rows) == int(page.model.index(0, 2).data())
    user.window.opener.open_blank()
    user.wait()
    assert user.window.wide.title is None


def test_the_diagram_and_the_film_are_exported_by_the_usual_dialogs(sliced, tmp_path):  # noqa: F811
    QTest.mouseClick(sliced.window.slices.bar.export, LEFT)
    dialog = sliced.dialog(ExportDialog)
    assert dialog.title.text() == "years"
    dialog.format.choose(".svg")
    sliced.qtbot.waitUntil(lambda: dialog.is_current)
    QTest.mouseClick(dialog.export, LEFT)
    sliced.choose_file(figure := tmp_path / "flow.svg")
    sliced.wait()
    assert all(each in figure.read_text("utf-8") for each in ("2001", "2003", "Ann’s group", "ribbon"))
    sliced.command("export-slice-film")
    dialog = sliced.dialog(FilmDialog)
    dialog.format.setCurrentIndex(1)
    dialog.frame_size.setCurrentIndex(3)
    assert dialog.length.text() == "5 s"
    QTest.mouseClick(dialog.export, LEFT)
    sliced.choose_file(film := tmp_path / "years.gif")
    sliced.wait()
    assert film.read_bytes().startswith(b"GIF8")


def test_a_selection_says_when_strands_are_left_out(sliced, monkeypatch):  # noqa: F811
    monkeypatch.setattr("guiapp.drawing.alluvial_picture._MOST_STRANDS", 3)
    view, _ = painted(sliced)
    sliced.document.select(
        np.array([sliced.document.graph.index_of(f"{each} (2001)") for each in ("Ann", "Cat")])
    )
    view.grab()
    assert (len(view.route.strands), view.route.remark) == (3, "The widest 3 of 4 strands are drawn")


def test_a_long_name_of_a_slice_does_not_widen_the_window(sliced):  # noqa: F811
    bar = sliced.window.slices.bar
    before = bar.minimumSizeHint()
    bar.name.setText("Interviews of the second wave, in autumn")
    assert bar.minimumSizeHint() == before
