"""The real window, with a heartbeat that notes its stalls and a pointer that notes its frames."""

import gc
import resource
import sys
import time

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from guiapp.drawing.application import application
from guiapp.model.samples import KARATE_CLUB
from guiapp.runtime import kernels, warmup
from guiapp.runtime.allocator import return_large_blocks
from guiapp.session.job_runner import JobRunner
from guiapp.ui import launch
from tests.ui.user import LEFT, NONE


class Bench:
    def __init__(self, path, folder):
        self.path, self.folder = path, folder
        application()
        self.window = launch.open_window(KARATE_CLUB.begin())
        self.window.resize(1400, 900)
        self.workspace, self.document, self.canvas = (
            self.window.workspace,
            self.window.document,
            self.window.canvas,
        )
        self.frames, self.stall, self._beat = [], 0.0, time.perf_counter()
        self._heart = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self._note_stall)
        self._heart.start()
        self.wait()
        warmup.load_in_background()
        for module in list(kernels.modules.values()):
            module.background_load.wait()
        # As the command does.
        return_large_blocks()
        gc.freeze()

    def _note_stall(self):
        before, self._beat = self._beat, time.perf_counter()
        self.stall = max(self.stall, self._beat - before)

    def idle(self, milliseconds):
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def wait(self):
        everyones, picture = self.window.findChildren(JobRunner), self.canvas.picture
        while True:
            self.idle(3)
            is_busy = any(jobs.running for jobs in everyones) or picture.collapsing.is_running
            if not is_busy and picture.frame() and picture.frames.is_current:
                return

    def measure(self, feature):
        self.frames, self.stall = [], 0.0
        began = self._beat = time.perf_counter()
        feature(self)
        self.wait()
        seconds = time.perf_counter() - began
        frame = f"{1000 * np.percentile(self.frames, 95):10.1f}" if self.frames else " " * 10
        title = feature.__name__.replace("_", " ")
        print(
            f"  {title:<22}{1000 * seconds:10,.0f}{1000 * self.stall:10.0f}{frame}{peak() / 1e6:10,.0f}",
            flush=True,
        )

    def frame(self, action, *arguments):
        began = time.perf_counter()
        action(*arguments)
        QApplication.processEvents()
        self.frames.append(time.perf_counter() - began)
        self.idle(12)

    def sweep_pointer(self, widget, points):
        for point in points:
            self.frame(
                QTest.mouseEvent, QTest.MouseAction.MouseMove, widget, Qt.MouseButton.NoButton, NONE, point
            )

    def drag(self, start):
        QTest.mousePress(self.canvas, LEFT, NONE, start)
        self.sweep_pointer(self.canvas, circle(self.canvas))
        QTest.mouseRelease(self.canvas, LEFT, NONE, circle(self.canvas)[-1])

    def command(self, name):
        self.window.commands[name].trigger()

    @property
    def hub(self):
        return int(self.document.graph.ranking[0])


def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def circle(widget):
    turns, middle = np.linspace(0, 2 * np.pi, 60), widget.rect().center()
    return [middle + QPoint(round(260 * np.cos(turn)), round(170 * np.sin(turn))) for turn in turns]
