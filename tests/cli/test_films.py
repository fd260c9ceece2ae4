"""Films for slides, and the writer behind them."""

import json
import subprocess
from pathlib import Path

import pytest
from PIL import Image, ImageSequence

import guiapp
from guiapp.pictures.film_writer import Shot, find_ffmpeg, write_film
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Progress
from tests.formats.views import AWKWARD

pytestmark = pytest.mark.usefixtures("qapp")
needs_ffmpeg = pytest.mark.skipif(find_ffmpeg() is None, reason="ffmpeg is not installed")
SMALL = AWKWARD / "bom.csv"


def seconds_of(path):
    with Image.open(path) as film:
        return sum(frame.info["duration"] for frame in ImageSequence.Iterator(film)) / 1000


def blank():
    yield Progress("Drawing")
    return Image.new("RGB", (64, 48))


@needs_ffmpeg
def test_an_mp4_suits_slide_programs_and_is_as_long_as_the_gif(report):
    options = "--width 321px --height 241px --step-by move --speed 4 --start 1.1 --end 1.1"
    report(f"render -o run.mp4 {options}", SMALL)
    settings = {"width": 321, "height": 241, "step_by": "move", "speed": 4, "start": "1.1", "end": "1.1"}
    guiapp.export_image(guiapp.read_graph(SMALL), "run.gif", **settings)
    probe = [
        Path(find_ffmpeg()).with_stem("ffprobe"),
        "-v",
        "error",
        "-show_streams",
        "-of",
        "json",
        "run.mp4",
    ]
    (stream,) = json.loads(subprocess.check_output(probe))["streams"]
    facts = [stream[each] for each in ("codec_name", "pix_fmt", "avg_frame_rate")]
    assert facts == ["h264", "yuv420p", "10/1"]
    assert stream["width"] % 2 == stream["height"] % 2 == 0
    assert float(stream["duration"]) == pytest.approx(seconds_of("run.gif"), abs=0.01)


@pytest.mark.parametrize("name", ["run.gif", "frame-##.png", pytest.param("run.mp4", marks=needs_ffmpeg)])
def test_a_cancelled_film_leaves_no_file(tmp_path, name):
    (folder := tmp_path / "films").mkdir()
    job = write_film([Shot(blank, 3)] * 4, (64, 48), folder / name)
    for progress in job:
        if progress.text.startswith("Writing") or (name.endswith("png") and progress.fraction > 0.5):
            break
    job.close()
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "settings", "reason"),
    [
        ("run.mp4", {}, "needs the free program ffmpeg"),
        ("run.gif", {"start": "9.9"}, "There are: 1, 1.1"),
        ("run.gif", {"start": "1.2", "end": "1.1"}, "end before it starts"),
        ("run.gif", {"step_by": "node"}, "visit, move, pass or level"),
        ("run.gif", {"speed": 0}, "from 0.1 to 100"),
        ("run.png", {"speed": 2}, "are for films"),
    ],
)
def test_what_cannot_be_filmed_is_refused(tmp_path, monkeypatch, name, settings, reason):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CoterieError, match=reason):
        guiapp.export_image(guiapp.read_graph(SMALL), tmp_path / name, **settings)
    assert not (tmp_path / name).exists()
