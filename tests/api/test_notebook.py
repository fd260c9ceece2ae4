"""Coterie in real Jupyter kernels, which listen on the loopback address alone."""

import os
import time
from pathlib import Path

import nbformat
import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

import guiapp

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.ipynb"
PAUSE = 0.25
"""Under `%gui qt`, ipykernel can miss a cell that arrives while it is going back into Qt's loop."""


@pytest.fixture
def manager(tmp_path, monkeypatch):
    """Of this interpreter's kernel, whatever others are installed."""
    for name in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(Path(guiapp.__file__).parents[1]), prepend=os.pathsep)
    monkeypatch.setenv("QT_API", "pyside6")
    monkeypatch.chdir(tmp_path)
    manager = KernelManager(ip="127.0.0.1", kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    yield manager
    if manager.has_kernel:
        manager.shutdown_kernel(now=True)


def test_the_tutorial_runs(manager):
    """It draws before `%gui qt`, and again after its window."""
    notebook = nbformat.read(TUTORIAL, as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    # Between cells, the kernel's Qt loop must keep the window alive.
    shown = next(at for at, cell in enumerate(notebook.cells) if "guiapp.show(" in cell.source)
    rename = "lambda: window.document.rename(int(window.membership()[0]), 'Ours')"
    timer = f"from PySide6.QtCore import QTimer\nQTimer.singleShot(0, {rename})"
    notebook.cells.insert(shown + 1, nbformat.v4.new_code_cell(timer))
    pauses = {"on_cell_executed": lambda cell, **_: time.sleep(1 if cell.source == timer else PAUSE)}
    NotebookClient(notebook, manager, timeout=120, **pauses).execute(cleanup_kc=True)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert sum("image/png" in output.get("data", ()) for output in outputs) == 3
    pages = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    assert "4 communities of 34 nodes, Q = 0.4449" in pages
    assert "Ours" in pages
    assert "<progress" not in pages


@pytest.mark.filterwarnings("ignore:Proactor event loop:RuntimeWarning")  # zmq's remark on Windows
def test_a_long_call_shows_progress_and_can_be_interrupted(manager):
    """This kernel starts with `%gui qt`, and draws afterwards."""
    manager.start_kernel()
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(60)

    def execute(code, *, interrupts=False):
        messages = []

        def follow(message):
            messages.append(message["content"])
            if interrupts and message["msg_type"] == "display_data":
                manager.interrupt_kernel()

        time.sleep(PAUSE)
        reply = client.execute_interactive(code, output_hook=follow, timeout=120, stop_on_error=False)
        return reply["content"].get("ename"), [each["data"] for each in messages if "data" in each]

    try:
        assert execute("%gui qt") == (None, [])
        setup = (
            "import guiapp, networkx, time\nG = networkx.ring_of_cliques(40, 8)\nguiapp.significance(G, 19)"
        )
        assert execute(setup)[0] is None
        assert execute("found = guiapp.find_communities(G)") == (None, [])
        long = "guiapp.significance(G, 999, method='best', effort=100)"
        error, shown = execute(long, interrupts=True)
        assert error == "KeyboardInterrupt"
        assert "<progress" in shown[0]["text/html"]
        assert shown[-1]["text/html"] == ""
        idle = "began = time.process_time(); time.sleep(0.5); assert time.process_time() - began < 0.2"
        assert execute(idle)[0] is None
        error, shown = execute("window = guiapp.show(G, found, block=False)\nguiapp.draw(G, found)")
        assert (error, "image/png" in shown[-1]) == (None, True)
        assert execute("assert window.isVisible() and window.close()")[0] is None
    finally:
        client.stop_channels()
