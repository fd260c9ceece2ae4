"""Set COTERIE_RANDOM_ACTIONS for a longer run, and COTERIE_RANDOM_SEED for another one."""

import gc
import os
import random
import threading
import weakref
from collections import deque

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from guiapp.session.job_runner import wait_for_workers
from guiapp.ui import notices
from tests.ui.monkey import Monkey, write_graphs

ACTIONS, SEED = (
    int(os.environ.get(f"COTERIE_RANDOM_{name}", usual)) for name, usual in (("ACTIONS", 600), ("SEED", 0))
)
ACTIONS_PER_WINDOW = 300


def tidy_up():
    for _ in range(2):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()


@pytest.mark.parametrize("seed", range(1000 * SEED, 1000 * SEED + -(-ACTIONS // ACTIONS_PER_WINDOW)))
def test_random_actions_keep_the_score_true_and_leave_nothing_behind(
    open_window, monkeypatch, tmp_path, seed
):
    def fail(error):
        raise error

    monkeypatch.setattr(notices, "record", fail)
    write_graphs(tmp_path)
    tidy_up()
    widgets_before = set(QApplication.allWidgets())
    user, recent = open_window(settled=False), deque(maxlen=25)
    monkey, window = Monkey(user, random.Random(seed), tmp_path), user.window
    try:
        for turn in range(ACTIONS_PER_WINDOW):
            if seed % 2 and turn % 50 == 25 and user.document.graph.slices is None:
                monkey.open_sliced()
            recent.append(monkey.act())
            graph, objective = user.document.graph, user.document.state.scoring.objective
            can_be_scored = graph.weights.any() and not (graph.is_signed and objective in ("map", "planted"))
            if can_be_scored or user.text("modularity") != "–":
                user.check_q(window.workspace.drag.partition.membership)
    finally:
        print("\n".join(recent))
        monkey.release()
    open_window.close_all()
    del user, monkey, window
    assert wait_for_workers(20)
    tidy_up()
    assert set(QApplication.allWidgets()) <= widgets_before
    assert not [each.name for each in threading.enumerate() if each.name == "coterie-job"]


def test_opening_graph_after_graph_keeps_none_of_them(user, tmp_path):
    write_graphs(tmp_path)
    graphs, counts = weakref.WeakSet(), []
    for index in range(12):
        user.window.opener.open(tmp_path / f"graph-{index % 2}.graphml")
        user.wait()
        graphs.add(user.document.graph)
        user.window.side.tabs.setCurrentIndex(index % user.window.side.tabs.count())
        for command in ("run-leiden", "to-start", "step-forward", "next-node", "community-graph"):
            user.command(command)
            user.wait()
        user.document.undo_stack.setClean()
        tidy_up()
        counts.append(len(user.window.findChildren(QObject)))
    assert len(graphs) <= 2
    assert counts[-1] <= counts[-5]
