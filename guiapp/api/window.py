"""The window, opened by a script. Qt is loaded only when it is asked for."""

from guiapp.api.inputs import InputAdapter, Membership, Positions
from guiapp.api.progress import run
from guiapp.api.sources import AnyGraph
from guiapp.model.operations.open import with_partition
from guiapp.model.overrides import Overrides
lazy from guiapp.drawing.application import require_display
lazy from guiapp.ui import launch
lazy from guiapp.ui.script_window import ScriptWindow


def show(
    graph: AnyGraph,
    membership: Membership | None = None,
    positions: Positions | None = None,
    block: bool = True,
    *,
    resolution: float | None = None,
    seed: int | None = None,
    weighted: bool | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
    objective: str | None = None,
) -> ScriptWindow:
    """Open the window, in the running Qt application if there is one. With `block`, wait until it closes."""
    given = InputAdapter(graph, two_mode)
    require_display()
    overrides = Overrides(
        resolution=resolution,
        weighted=weighted,
        directed=directed,
        two_mode=two_mode,
        objective=objective,
        seed=seed,
    )
    snapshot = run(with_partition(given.snapshot(overrides, membership, positions)))
    window = launch.open_window(with_partition(snapshot), for_script=True, order=given.order)
    assert isinstance(window, ScriptWindow)
    launch.free_when_closed(window)
    if block:
        launch.run_until_closed(window)
    return window
