from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

import guiapp
from tests.formats.views import AWKWARD

pytestmark = pytest.mark.usefixtures("qapp")
SMALL = AWKWARD / "bom.csv"


@pytest.mark.parametrize(("options", "pixels"), [("--width 600px", 600), ("--width 89mm --dpi 150", 526)])
def test_widths(report, options, pixels):
    report(f"render karate.csv -o out.png {options}")
    with Image.open("out.png") as image:
        assert image.width == pixels


def test_vector_figures_show_the_partition_asked_for(report):
    report("render karate.graphml -o out.svg --partition club --unweighted")
    text = " ".join(ElementTree.parse("out.svg").getroot().itertext())
    assert "Officer" in text
    assert "0.358" in text
    assert report("render karate.csv -o out.pdf --method best")["modularity"] == pytest.approx(
        0.444904, abs=1e-6
    )
    assert Path("out.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("name", ["out.png", "out.gif"])
def test_the_api_draws_the_same(report, name):
    report(f"render -o {name} --width 300px --method leiden --seed 2 --theme dark --no-labels", SMALL)
    options = {"width": 300, "method": "leiden", "seed": 2, "theme": "dark", "labels": False}
    guiapp.export_image(guiapp.read_graph(SMALL), f"api-{name}", **options)
    assert Path(name).read_bytes() == Path(f"api-{name}").read_bytes()


def test_a_film_runs_louvain_even_where_a_partition_is_stored(report):
    report("detect -o stored.gml", SMALL)
    assert report("render stored.gml -o run.gif")["method"] == "louvain"
    with Image.open("run.gif") as film:
        assert (film.width, film.n_frames > 5) == (900, True)


def test_a_projects_own_run_as_numbered_frames(report):
    report("detect -o work.coterie", SMALL)
    assert "method" not in report("render work.coterie -o frame-###.png --width 200px")
    frames = sorted(Path().glob("frame-*"))
    assert frames[0].name == "frame-001.png"
    assert frames[0].read_bytes() != frames[-1].read_bytes()


def test_a_graph_without_a_q_is_still_drawn(run):
    outcome = run("render -o out.png --width 300px", AWKWARD / "no-edges.graphml")
    assert (outcome.code, Path("out.png").exists()) == (0, True)
    assert "Q is undefined" in outcome.err
