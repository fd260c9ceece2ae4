"""Pictures and how long each stays, as a GIF, an MP4 or numbered PNG frames."""

import io
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from PIL import Image

from guiapp.runtime.errors import CoterieError
from guiapp.runtime.files import replacing
from guiapp.runtime.text import one_line
from guiapp.runtime.work import Job, Progress, reworded

FRAMES_PER_SECOND = 10
_NO_FFMPEG = "An MP4 needs the free program ffmpeg, which is not on the PATH. Install it, or write a GIF."
_LONGEST_SIDES = frozendict({".gif": 2000, ".mp4": 4096, ".png": 8000})
_MOST_GIF_PIXELS = 600_000_000
"""A GIF is held in memory until it is written."""
_LEADING_BITS, _FLAT_COLOURS = 0xF8F8F8, 12
_NUMBER = re.compile("#+")
# H.264 in yuv420p at a steady rate is what slide programs play. Without the tags they guess the colours.
_ENCODING = (
    f"-vf scale=out_color_matrix=bt709,format=yuv420p,fps={FRAMES_PER_SECOND} -c:v libx264 -preset veryfast "
    "-tune stillimage -crf 20 -colorspace bt709 -color_primaries bt709 -color_trc bt709 -movflags +faststart"
)


class Shot(NamedTuple):
    """One picture, held for some `frames`. It is drawn when it is needed, perhaps out of turn."""

    draw: Callable[[], Job[Image.Image]]
    frames: int


def is_film(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix in (".gif", ".mp4") or (suffix == ".png" and "##" in path.stem)


def find_ffmpeg() -> str | None:
    """Never in the working folder, where Windows would look first: that holds users' files."""
    folders = (Path(each) for each in os.get_exec_path())
    return next(filter(None, (shutil.which(each / "ffmpeg") for each in folders if each.is_absolute())), None)


def check_film(suffix: str, pixels: tuple[int, int], shot_count: int = 1) -> None:
    """Refuses what could not be written, before any long work."""
    if suffix not in _LONGEST_SIDES:
        raise CoterieError("A film's name must end in .mp4, .gif or .png.")
    (width, height), longest = pixels, _LONGEST_SIDES[suffix]
    if max(pixels) > longest:
        side = f"{width:,} pixels wide" if width >= height else f"{height:,} pixels high"
        raise CoterieError(f"This film would be {side}, and the limit is {longest:,}.")
    if suffix == ".mp4" and find_ffmpeg() is None:
        raise CoterieError(_NO_FFMPEG)
    if suffix == ".gif" and width * height * shot_count > _MOST_GIF_PIXELS:
        raise CoterieError(
            f"{shot_count:,} such pictures are too many for a GIF. Choose fewer, a smaller size, or MP4."
        )


def write_film(shots: Sequence[Shot], pixels: tuple[int, int], path: Path) -> Job[None]:
    """Both `pixels` are even. A row of # marks in a PNG's name stands for the frame's number.

    A film that is not finished leaves no file.
    """
    suffix = path.suffix.lower()
    check_film(suffix, pixels, len(shots))
    if suffix == ".gif":
        return _write_gif(shots, path)
    return _write_mp4(shots, path) if suffix == ".mp4" else _write_frames(shots, path)


def _drawn(shot: Shot, fraction: float) -> Job[Image.Image]:
    progress = Progress("Filming", fraction)
    yield progress
    return (yield from reworded(shot.draw(), lambda _: progress))


def _write_gif(shots: Sequence[Shot], path: Path) -> Job[None]:
    # One palette for all frames keeps colours from flickering, and lets a frame store only what changed.
    samples = {}
    for index in sorted({round(share * (len(shots) - 1)) for share in (0, 0.1, 0.3, 0.6, 1)}):
        samples[index] = yield from _drawn(shots[index], 0)
    palette, frames = _palette_for(samples.values()), []
    for index, shot in enumerate(shots):
        frame = samples.pop(index) if index in samples else (yield from _drawn(shot, index / len(shots)))
        frames.append(frame.quantize(palette=palette, dither=Image.Dither.NONE))
    yield Progress(f"Writing {path.name}")
    durations = [shot.frames * 1000 // FRAMES_PER_SECOND for shot in shots]
    with replacing(path) as temporary:
        frames[0].save(temporary, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)


def _palette_for(pictures: Iterable[Image.Image]) -> Image.Image:
    """Pillow's time grows with the number of colours, so the commonest of those alike stands for them all."""
    pixels = np.concatenate([np.frombuffer(each.tobytes("raw", "RGBX"), "<u4") for each in pictures])
    colours, counts = np.unique(pixels, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    _, commonest, alike = np.unique(colours[order] & _LEADING_BITS, return_index=True, return_inverse=True)
    kept = colours[order][commonest]
    fewer = np.repeat(kept[alike], counts[order])
    strip = Image.frombytes("RGB", (len(fewer), 1), fewer.tobytes(), "raw", "RGBX")
    palette = strip.quantize(255 - _FLAT_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1)
    # Wide fills, such as the curve's bands, differ too little for Pillow to keep them apart.
    flat = kept[np.argsort(commonest)[:_FLAT_COLOURS]].view(np.uint8).reshape(-1, 4)[:, :3]
    palette.putpalette([*flat.ravel().tolist(), *(palette.getpalette() or ())])
    return palette


def _write_mp4(shots: Sequence[Shot], path: Path) -> Job[None]:
    """ffmpeg reads each picture once, and repeats it."""
    with replacing(path) as temporary, TemporaryDirectory(prefix="coterie-film-") as name:
        folder, lines = Path(name), []
        for index, shot in enumerate(shots):
            (yield from _drawn(shot, index / len(shots))).save(folder / f"{index}.png", compress_level=1)
            lines += [f"file {index}.png", f"duration {shot.frames / FRAMES_PER_SECOND}"]
        # The last duration counts only if another picture follows it.
        (folder / "shots.txt").write_text("\n".join([*lines, lines[-2], ""]), encoding="ascii")
        yield from _encode(folder, sum(shot.frames for shot in shots), path)
        shutil.copyfile(folder / "film.mp4", temporary)


def _encode(folder: Path, frames: int, path: Path) -> Job[None]:
    quiet = "-nostdin -v error -progress pipe:1 -stats_period 0.2"
    arguments = f"{quiet} -f concat -i shots.txt {_ENCODING} -frames:v {frames} film.mp4".split()
    with (
        (folder / "errors.txt").open("wb") as errors,
        subprocess.Popen(
            [find_ffmpeg() or "ffmpeg", *arguments],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as process,
    ):
        try:
            for line in process.stdout or ():
                if line.startswith(b"frame="):
                    yield Progress(f"Writing {path.name}", int(line.removeprefix(b"frame=")) / frames)
            process.wait()
        finally:
            process.kill()
    if process.returncode:
        said = (folder / "errors.txt").read_text(encoding="utf-8", errors="replace")
        raise CoterieError(f"ffmpeg could not write {path.name}. It said: {one_line(said, 300) or 'nothing'}")


def _write_frames(shots: Sequence[Shot], path: Path) -> Job[None]:
    """At a steady rate, so a held picture is repeated."""
    numbers = count(1)
    with ExitStack() as unfinished:
        for index, shot in enumerate(shots):
            encoded = io.BytesIO()
            (yield from _drawn(shot, index / len(shots))).save(encoded, "PNG", compress_level=3)
            for _ in range(shot.frames):
                if (target := _frame_path(path, next(numbers))).exists():
                    raise CoterieError(f"{target} is there already. Choose another name or folder.")
                with replacing(target) as temporary:
                    temporary.write_bytes(encoded.getbuffer())
                unfinished.callback(target.unlink, missing_ok=True)
        unfinished.pop_all()


def _frame_path(path: Path, number: int) -> Path:
    return path.with_name(_NUMBER.sub(lambda marks: f"{number:0{len(marks[0])}}", path.name))
