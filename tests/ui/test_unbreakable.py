"""Random actions on the real window. docs/testing.md says how to run more of them."""

import gc
import os
import random
import shutil
import threading
import weakref
from collections import Counter, defaultdict, deque

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from guiapp.session import job_runner
from guiapp.session.job_runner import wait_for_workers
from guiapp.session.loaded_document import prepare
from guiapp.session.worker_policy import policy
from guiapp.ui import notices
from guiapp.ui.text_size import USUAL, text_size
from tests.ui.monkey import Monkey, opening
from tests.ui.monkey_checks import Checks
from tests.ui.monkey_files import GRAPHS, write_files

ACTIONS, SEED = (
    int(os.environ.get(f"COTERIE_RANDOM_{name}", usual)) for name, usual in (("ACTIONS", 500), ("SEED", 0))
)
ACTIONS_PER_WINDOW, ACTIONS_PER_GRAPH = 250, 80


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    write_files(folder := tmp_path_factory.mktemp("graphs"))
    return folder


@pytest.fixture(scope="module")
def reached():
    yield (counts := defaultdict(Counter))
    for kind, counter in counts.items():
        print(f"\n{kind}:", ", ".join(f"{name} {count}" for name, count in counter.most_common() if count))
    print("\nnever reached:", ", ".join(name for name, count in counts["command"].items() if not count))


@pytest.fixture
def job_errors(monkeypatch):
    errors, outcome = [], job_runner._Outcome

    class Watched(outcome):
        def __init__(self, result=None, error=None):
            outcome.__init__(self, result, error)
            errors.extend([] if error is None else [error])

    def fail(error):
        raise error

    monkeypatch.setattr(job_runner, "_Outcome", Watched)
    monkeypatch.setattr(notices, "record", fail)
    return errors


def tidy_up():
    for _ in range(2):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()


def play(monkey, checks, seed):
    """Each graph in turn, unless the actions open another. The last ones leave work under way."""
    recent, names = deque(maxlen=40), list(GRAPHS)
    try:
        for turn in range(ACTIONS_PER_WINDOW):
            if turn and turn % ACTIONS_PER_GRAPH == 0:
                recent.append("save and reopen, undo and redo")
                monkey.close_dialogs()
                checks.saving_and_reopening_changes_nothing(monkey.folder / "checked.coterie")
                checks.undoing_and_redoing_all_changes_nothing()
                monkey.reached["check"].update({"round": 1, "undo step": checks.document.undo_stack.index()})
            if turn in (ACTIONS_PER_GRAPH, 2 * ACTIONS_PER_GRAPH) and monkey.dice.random() < 0.6:
                recent.append(name := f"graph-{monkey.dice.choice(names)}.graphml")
                checks.document.undo_stack.setClean()
                monkey.window.opener.start(prepare(opening(monkey.folder / name)))
            recent.append(monkey.act())
            checks.nothing_went_wrong()
            checks.score_is_true()
    except BaseException:
        print(f"\nThe last actions of seed {seed}:", *recent, sep="\n")
        raise
    finally:
        monkey.close_dialogs()
        # A window waits for its files, and a film may take minutes.
        jobs = monkey.window.workspace.jobs
        jobs.cancel(*(name for name in jobs.running if name.endswith((".gif", ".mp4", "#.png"))))


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("seed", range(1000 * SEED, 1000 * SEED + -(-ACTIONS // ACTIONS_PER_WINDOW)))
def test_random_actions_keep_the_document_true_and_leave_nothing_behind(
    open_window, qtbot, qtlog, monkeypatch, tmp_path, files, reached, job_errors, request, seed
):
    if seed % 4 == 1:
        monkeypatch.setattr(policy, "budget", 0)  # as on a very large graph, all work goes to workers
    request.addfinalizer(lambda: text_size.choose(USUAL))
    shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    tidy_up()
    widgets_before = set(QApplication.allWidgets())
    first = tmp_path / f"graph-{list(GRAPHS)[seed % len(GRAPHS)]}.graphml"
    user = open_window(settled=False, start=opening(first))
    with qtbot.captureExceptions() as exceptions:
        checks = Checks(user, qtlog, exceptions, job_errors)
        play(Monkey(user, random.Random(seed), tmp_path, reached), checks, seed)
        open_window.close_all()
        checks.nothing_went_wrong()
    del user, checks
    job_errors.clear()
    assert wait_for_workers(20)
    tidy_up()
    assert [type(each).__name__ for each in set(QApplication.allWidgets()) - widgets_before] == []
    assert not [each.name for each in threading.enumerate() if each.name == "coterie-job"]


def test_opening_graph_after_graph_keeps_none_of_them(user, files):
    graphs, counts = weakref.WeakSet(), []
    for index in range(12):
        user.window.opener.open(files / f"graph-{('directed', 'disconnected')[index % 2]}.graphml")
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


def test_a_window_that_is_closed_while_presenting_is_freed(open_window):
    window = weakref.ref(open_window().window)
    window().presentation.enter()
    QApplication.processEvents()
    open_window.close_all()
    tidy_up()
    assert window() is None


def test_the_list_may_change_while_a_community_is_being_renamed(user, qtlog):
    user.window.side.communities.rename(user.community(1))
    user.command("to-start")
    user.wait()
    assert not [each.message for each in qtlog.records if "editor" in each.message]


def test_a_hovered_node_is_not_looked_for_in_the_next_graph(user, files):
    user.click((user.at(1) + user.at(12)) / 2)
    assert len(user.window.workspace.edges.selection) == 1
    user.move(34)
    user.window.opener.open(files / "graph-pair.graphml")
    user.wait()
    assert user.notices.startswith("Read 2 nodes")
