"""The size of the Facebook pages' web page, and its frames in Chromium while it is panned."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from guiapp.cli.main import main as coterie
from tests.web.pages import QUIET, Reader, find_chromium

GRAPHS = Path(__file__).parents[3] / "shared" / "graphs"
_WATCH = """() => {
    window.times = [];
    const note = (time) => { times.push(time); window.watching = requestAnimationFrame(note); };
    cancelAnimationFrame(window.watching);
    requestAnimationFrame(note);
}"""


def measure(path):
    print(f"{path.stat().st_size / 1e6:.2f} MB")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        reader = Reader(browser, path, {"viewport": {"width": 1366, "height": 768}})
        page = reader.page
        print(f"drawn after {page.evaluate('performance.now()'):.0f} ms")
        for view in ("whole", "×4", "×16"):
            page.mouse.move(500, 400)
            page.mouse.down()
            page.evaluate(_WATCH)
            for turn in np.linspace(0, 4 * np.pi, 150):
                page.mouse.move(350 + 150 * np.cos(turn), 400 + 150 * np.sin(turn))
            frames, start = np.diff(page.evaluate("times")), time.perf_counter()
            page.mouse.up()
            reader.settle()
            waited = time.perf_counter() - start
            print(
                f"{view}: {1000 / frames.mean():.0f} frames a second, "
                f"95% within {np.quantile(frames, 0.95):.0f} ms, sharp {waited:.2f} s later"
            )
            for _ in range(3):
                page.mouse.wheel(0, -200)
            page.wait_for_timeout(100)
            reader.settle()


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "facebook.html")
        files = [
            GRAPHS / "large/musae-facebook-pages.txt.gz",
            "--nodes",
            GRAPHS / "kinds/labelled/facebook_target.csv",
        ]
        words = ["--label-column", "page_name", "--attributes", "page_name", "page_type", "-o", path]
        coterie(["render", *map(str, [*files, *words])])
        measure(path)


if __name__ == "__main__":
    measure(Path(sys.argv[1])) if sys.argv[1:] else main()
