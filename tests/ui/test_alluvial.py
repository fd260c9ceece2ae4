import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from guiapp.drawing.alluvial_picture import Part
from tests.ui.test_slices import offered, sliced  # noqa: F401
from tests.ui.user import LEFT


def painted(user):
    view = user.window.slices.bar.diagram
    user.qtbot.waitUntil(lambda: view.follower.is_current and view.follower.result is not None)
    return view, view.follower.result.picture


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
    document.show_slice(1)
    assert painted(sliced)[1] is before
    document.assign(np.array([document.graph.index_of("Bob (2002)")]), document.unused_community())
    assert np.bincount(painted(sliced)[1].diagram.blocks.slices).tolist() == [2, 3, 2]
