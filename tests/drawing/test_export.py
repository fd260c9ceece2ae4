import errno
import os
import shutil
import subprocess
import unicodedata
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from lxml import etree
from PIL import Image
from PySide6.QtGui import QFontDatabase, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from guiapp.drawing import export, pdf_images
from guiapp.drawing.figure import FigureOptions
from guiapp.drawing.paper import Paper
from guiapp.drawing.theme import DARK, LIGHT
from guiapp.drawing.viewport import Viewport
from guiapp.pictures.figures import export_snapshot
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish
from tests.drawing.pictures import pixels_of, snapshot_for

SVG = "{http://www.w3.org/2000/svg}"
NAMES = ["Éponine", "Пьер", "林黛玉", "<b>&amp;"]
PAPER = Paper.of("127mm", 200)
every_format = pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])


@pytest.fixture
def snapshot():
    source = nx.les_miserables_graph()
    leaders = sorted(source, key=source.degree, reverse=True)
    return snapshot_for(nx.relabel_nodes(source, dict(zip(leaders, NAMES, strict=False))))


def unlabelled(snapshot):
    state = snapshot.state
    return replace(snapshot, state=replace(state, appearance=replace(state.appearance, labels=False)))


def exported(snapshot, path, paper=PAPER, theme=LIGHT, **options):
    finish(export_snapshot(snapshot, path, paper, theme, options=FigureOptions(**options)))
    return path


def poppler(program, *arguments):
    if shutil.which(program) is None:
        pytest.skip(f"{program} is not installed")
    return subprocess.run([program, *map(str, arguments)], capture_output=True, check=True).stdout.decode()


def rasterised(path, size):
    if path.suffix == ".pdf":
        # Poppler rounds the width of a line up to whole pixels, and Qt the page to whole points.
        poppler("pdftoppm", "-png", "-singlefile", "-r", 600, path, path)
        page = Image.open(f"{path}.png").convert("RGB").reduce(3)
        whole = Image.new("RGB", size, page.getpixel((5, 5)))
        whole.paste(page)
        return whole
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.fill(0xFF00FF)
    with QPainter(image) as painter:
        QSvgRenderer(str(path)).render(painter)
    return Image.fromarray(pixels_of(image)[..., :3].astype(np.uint8))


def check_agreement(png, other):
    """At a fifth of the size, where the renderers' ways of smoothing an outline no longer differ."""
    one, two = (np.asarray(each.reduce(5), int) for each in (png, rasterised(other, png.size)))
    assert np.abs(one - two).mean() < 2.6
    assert np.quantile(np.abs(one - two), 0.999) < 55


@pytest.mark.parametrize("suffix", [".svg", ".pdf"])
@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_the_formats_agree(snapshot, tmp_path, suffix, theme):
    png = Image.open(exported(snapshot, tmp_path / "a.png", theme=theme)).convert("RGB")
    check_agreement(png, exported(snapshot, tmp_path / f"a{suffix}", theme=theme))


@pytest.mark.parametrize("suffix", [".svg", ".pdf"])
def test_the_formats_agree_on_arrows_curves_and_embedded_edges(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(export, "MOST_VECTOR_SHAPES", 150)
    snapshot = snapshot_for(nx.random_partition_graph([30] * 3, 0.12, 0.005, 0, directed=True), curved=True)
    path = exported(snapshot, tmp_path / f"a{suffix}")
    assert (b"<image" if suffix == ".svg" else b"/Subtype /Image") in path.read_bytes()
    check_agreement(Image.open(exported(snapshot, tmp_path / "a.png")).convert("RGB"), path)


def test_large_images_in_a_pdf_look_as_they_do_when_qt_embeds_them(snapshot, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "MOST_VECTOR_SHAPES", 20)
    ours = exported(snapshot, tmp_path / "ours.pdf", theme=DARK)
    monkeypatch.setattr(pdf_images, "_LARGE_PIXELS", np.inf)
    qts = exported(snapshot, tmp_path / "qts.pdf", theme=DARK)
    assert b"/Prev" in ours.read_bytes()
    assert b"/Prev" not in qts.read_bytes()
    assert poppler("pdfimages", "-list", ours).count("smask") == 2
    one, other = (np.asarray(rasterised(each, (1000, 800)), int) for each in (ours, qts))
    assert np.abs(one - other).max() <= 1


def test_the_comparison_notices_missing_labels(snapshot, tmp_path):
    finish(export_snapshot(unlabelled(snapshot), tmp_path / "a.png", PAPER))
    with pytest.raises(AssertionError):
        check_agreement(Image.open(tmp_path / "a.png").convert("RGB"), exported(snapshot, tmp_path / "a.svg"))


def test_an_svg_keeps_text_as_text_and_has_a_titled_group_for_each_community(snapshot, tmp_path):
    root = etree.parse(exported(snapshot, tmp_path / "a.svg", title="Ça & 它\x00")).getroot()
    assert root.get("width") == "127mm"
    assert root.findtext(f"{SVG}title") == "Ça & 它"
    assert set(NAMES) <= {each.text for each in root.iter(f"{SVG}text")}
    groups = [each for each in root.iter(f"{SVG}g") if each.get("id", "").startswith("community-")]
    partition = snapshot.partition
    assert {each.findtext(f"{SVG}title"): len(each.findall(f".//{SVG}circle")) for each in groups} == {
        snapshot.styles.name(each): partition.sizes[each] for each in partition.communities
    }
    assert all(each.find(f".//{SVG}path") is not None for each in groups)
    assert root.find(f".//{SVG}image") is None


def test_a_pdf_keeps_text_as_text_and_embeds_its_fonts(snapshot, tmp_path):
    path = exported(snapshot, tmp_path / "a.pdf")
    fonts = poppler("pdffonts", path).splitlines()[2:]
    assert fonts
    assert all(line.split()[-5] == "yes" for line in fonts)
    # Qt may name a Chinese glyph by the radical that shares it.
    text = unicodedata.normalize("NFKC", poppler("pdftotext", "-enc", "UTF-8", path, "-"))
    assert f"({snapshot.partition.sizes[0]})" in text
    # A script for which the computer has no font cannot be embedded.
    has_chinese = bool(QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese))
    assert all(name in text for name in NAMES if has_chinese or name != "林黛玉")
    assert "360 x" in poppler("pdfinfo", path)


def test_a_png_has_its_size_dpi_and_transparency(snapshot, tmp_path):
    image = Image.open(exported(snapshot, tmp_path / "a.png", transparent=True))
    assert image.width == 1000
    assert image.info["dpi"] == pytest.approx((200, 200), abs=0.1)
    assert image.getpixel((1, 1))[3] == 0
    assert np.asarray(image)[..., 3].max() == 255


@pytest.mark.parametrize("suffix", [".png", ".pdf"])
def test_a_view_is_cut_off_at_its_frame(snapshot, tmp_path, suffix):
    x, y = snapshot.positions[snapshot.state.graph.ranking[0]]
    view = Viewport(600, 400, x, y, 3000 / np.ptp(snapshot.positions[:, 0]))
    path = exported(snapshot, tmp_path / f"a{suffix}", view=view)
    pixels = np.asarray(
        Image.open(path).convert("RGB") if suffix == ".png" else rasterised(path, (1000, 800))
    )
    assert (pixels[:, 2:12] == 255).all()
    assert (pixels[:, 30] < 255).any()


@every_format
def test_an_enormous_figure_is_refused(snapshot, tmp_path, suffix):
    with pytest.raises(CoterieError, match="megapixels, and the limit is 400"):
        exported(snapshot, tmp_path / f"a{suffix}", Paper.of("30000px"))
    assert list(tmp_path.iterdir()) == []


@every_format
def test_a_failed_or_cancelled_export_leaves_the_old_file_whole(snapshot, tmp_path, monkeypatch, suffix):
    def fill_disk(_):
        raise OSError(errno.ENOSPC, "")

    path = tmp_path / f"a{suffix}"
    path.write_bytes(b"the old figure")
    job = export_snapshot(snapshot, path, PAPER)
    next(job)
    job.close()
    monkeypatch.setattr(os, "fsync", fill_disk)
    with pytest.raises(CoterieError, match="no space left"):
        exported(snapshot, path)
    assert path.read_bytes() == b"the old figure"
    assert list(tmp_path.iterdir()) == [path]


@every_format
@pytest.mark.parametrize("count", [0, 1, 5])
def test_a_graph_without_edges_can_be_exported(tmp_path, suffix, count):
    assert exported(snapshot_for(nx.empty_graph(count)), tmp_path / f"a{suffix}").stat().st_size > 500


def test_the_saved_appearance_is_used_and_can_be_overruled(snapshot, tmp_path):
    look = replace(snapshot.state.appearance, palette="muted")
    styled = replace(snapshot, state=replace(snapshot.state, appearance=look))
    finish(export_snapshot(unlabelled(styled), tmp_path / "a.svg", PAPER))
    drawing = (tmp_path / "a.svg").read_text("utf-8")
    assert "#cc6373" in drawing
    assert "#0072b2" not in drawing
    assert ">Пьер<" not in drawing
