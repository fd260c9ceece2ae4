"""Figures in a notebook, in a matplotlib Axes and in a buffer."""

import io

import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageFilter

import guiapp

pytestmark = pytest.mark.usefixtures("qapp")
CLUB = nx.karate_club_graph()


def signed_arcs():
    arcs = nx.DiGraph()
    arcs.add_edges_from([(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 3), (0, 0)], weight=1)
    arcs.add_edges_from([(0, 3), (1, 4)], weight=-1)
    return arcs


def pixels_of(png):
    """Blurred, since two rasterisers smooth their edges differently."""
    image = Image.open(io.BytesIO(png)).convert("RGB")
    return np.asarray(image.filter(ImageFilter.GaussianBlur(3)), int)


def saved(figure, **options):
    figure.savefig(buffer := io.BytesIO(), **options)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("graph", "settings", "images"),
    [
        (CLUB, {}, 0),
        (CLUB, {"theme": "dark", "curved": True, "shape_by": "club", "turn": 30}, 0),
        (signed_arcs(), {"directed": True}, 0),
        (CLUB, {"colour_by": "pagerank"}, 1),
        (CLUB, {"picture": "matrix"}, None),
        (nx.ring_of_cliques(5, 60), {}, 1),
    ],
    ids=["plain", "styled", "signed", "ramp", "matrix", "dense"],
)
def test_an_axes_shows_what_export_image_writes(graph, settings, images):
    figure = Figure(figsize=(6, 5), dpi=200)
    ax = figure.add_axes((0, 0, 1, 1))
    assert guiapp.draw(graph, ax=ax, **settings) is ax
    assert images in (None, len(ax.images))
    guiapp.export_image(graph, png := io.BytesIO(), width="6in", height="5in", dpi=200, **settings)
    difference = np.abs(pixels_of(saved(figure, format="png")) - pixels_of(png.getvalue()))
    assert difference.mean() < 1.5
    assert np.quantile(difference, 0.999) < 40


def test_lines_scale_with_the_axes():
    figure = Figure(figsize=(6, 5))
    guiapp.draw(CLUB, "club", ax=(ax := figure.add_subplot()))
    assert b"<image" not in saved(figure, format="svg")
    before = max(max(each.get_linewidth()) for each in ax.collections)
    figure.set_size_inches(3, 2.5)
    saved(figure, format="pdf")
    assert max(max(each.get_linewidth()) for each in ax.collections) == pytest.approx(before / 2)


def test_a_picture_is_the_exported_figure(tmp_path):
    picture = guiapp.draw(CLUB, "club", width="600px", title="Club")
    guiapp.export_image(CLUB, path := tmp_path / "club.png", "club", width="600px", title="Club")
    assert picture._repr_png_() == (path.read_bytes(), {"width": 600})


def test_a_buffer_takes_any_format(tmp_path):
    guiapp.export_image(CLUB, pdf := io.BytesIO(), format="PDF")
    guiapp.export_image(CLUB, svg := io.StringIO())
    with (tmp_path / "club.svg").open("wb") as file:
        guiapp.export_image(CLUB, file)
    assert pdf.getvalue().startswith(b"%PDF")
    assert svg.getvalue() == (tmp_path / "club.svg").read_text("utf-8")
    for target, wanted in ((io.BytesIO(), "bmp"), (io.StringIO(), "png"), (tmp_path / "club.png", "svg")):
        with pytest.raises(guiapp.CoterieError, match=wanted):
            guiapp.export_image(CLUB, target, format=wanted)
