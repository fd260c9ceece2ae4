from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from lxml import etree
from PIL import Image

import guiapp

LONG = "A slice whose <name> & title go on and on, far beyond the width of any column in the figure"


@pytest.fixture
def tracked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    karate = nx.karate_club_graph()
    return guiapp.track({LONG: karate, "second": karate.subgraph(range(20)), "third": karate})


def texts(path):
    return ["".join(each.itertext()).strip() for each in etree.parse(path).iter("{*}text")]


@pytest.mark.parametrize("picture", ["diagram", "multiples"])
def test_a_figure_names_all_and_is_the_same_from_both_fronts(tracked, report, picture):
    tracked.save("study.coterie")
    tracked.save("api.svg", picture=picture, width="183mm")
    report(f"track study.coterie -o cli.svg --picture {picture} --width 183mm")
    words = texts("api.svg")
    assert words == texts("cli.svg")
    assert etree.parse("api.svg").getroot().get("width") == "183mm"
    assert LONG in " ".join(words)
    assert sum(" (node " in each for each in words) == tracked.community_count
    assert any(each.startswith("34 nodes · ") and "in 3 slices" in each for each in words)
    assert not any("<image" in line for line in Path("api.svg").read_text("utf-8").splitlines())


def test_the_film_holds_each_slice_and_fades_between(tracked):
    tracked.save("film.gif", width=400, height=400, speed=3)
    frames = []
    with Image.open("film.gif") as film:
        for index in range(film.n_frames):
            film.seek(index)
            frames.append((film.info["duration"], np.asarray(film.convert("L"), float)))
    assert [duration for duration, _ in frames] == [400, 100, 100, 400, 100, 100, 600]
    distances = [np.abs(image - frames[0][1]).mean() for _, image in frames[:4]]
    assert distances == sorted(set(distances))


def test_what_cannot_be_drawn_is_refused(tracked):
    with pytest.raises(guiapp.CoterieError, match="matrix is of one slice"):
        tracked.save("a.png", picture="matrix")
    with pytest.raises(TypeError, match="for a figure"):
        tracked.save("a.csv", width=400)
    with pytest.raises(guiapp.CoterieError, match="is of slices"):
        guiapp.export_image(nx.karate_club_graph(), "a.png", picture="diagram")


@pytest.mark.parametrize("count", [2, 3, 6, 8])
def test_small_multiples_fit_on_a_page(tmp_path, monkeypatch, count):
    monkeypatch.chdir(tmp_path)
    ladder = guiapp.track({f"wave {each}": nx.ladder_graph(12) for each in range(count)})
    ladder.save("maps.svg", picture="multiples", width="183mm")
    assert float(etree.parse("maps.svg").getroot().get("height").removesuffix("mm")) < 240
