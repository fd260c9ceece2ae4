"""Communities across slices of time, or across layers."""

import os
import warnings
from functools import cached_property
from typing import Any

import pyarrow as pa
lazy import pandas as pd

from guiapp.api.phrases import counted_communities
from guiapp.api.progress import run
from guiapp.api.sources import AnyGraph, AnyPath, as_path, given_graph, warn_of_losses
from guiapp.detection.registry import LEIDEN, method_named
from guiapp.formats.options import ReadOptions
from guiapp.graph.provenance import Sliced
from guiapp.model.methods_paragraph import methods_paragraph
from guiapp.model.operations.detect import detect
from guiapp.model.operations.open import open_graph
from guiapp.model.operations.save import store
from guiapp.model.operations.track import is_already_tracked, open_slices, sliced_as_asked, stack_of
from guiapp.model.overrides import Overrides
from guiapp.model.slice_tables import PICTURE_SUFFIXES, SliceTables
from guiapp.model.state import Snapshot
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.summary import MOST_ROWS, Summarised, Summary
lazy import guiapp.drawing.application as application
lazy from guiapp.pictures.render_request import RenderRequest


class Tracked(Summarised):
    """What `track` returns."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._tables = snapshot, SliceTables.of(snapshot)
        self.modularity = snapshot.state.objective.score(snapshot.partition)
        self.coupling = snapshot.state.objective.coupling
        self.community_count = len(snapshot.partition.communities)
        self.slices: list[object] = self._tables.flows.slices.values.to_pylist()
        """Each one's value, or where its interval starts."""
        self.notes = snapshot.notes

    @property
    def memberships(self) -> pa.Table:
        """`node`, `slice` and `community`, with a row for each slice in which a node has an edge."""
        return self._tables.membership

    @property
    def events(self) -> pa.Table:
        """`event` (birth, end, split or merge), `slice`, `community`, `parts` and `nodes`."""
        return self._tables.events

    @property
    def changes(self) -> pa.Table:
        """`node`, the `slices` that it is in, and its `changes` of community."""
        return self._tables.changes

    @cached_property
    def methods(self) -> str:
        """A paragraph for a paper."""
        return run(methods_paragraph(self._snapshot))

    def save(
        self, path: AnyPath, table: str = "membership", *, force: bool = False, **settings: Any
    ) -> tuple[str, ...]:
        """As a project, a workbook, or one table: "membership", "events" or "changes". Returns notes.

        A PNG, SVG or PDF gets the alluvial diagram, or with `picture="multiples"` a map of each slice.
        A GIF or an MP4 gets a film of the slices. `settings`, such as `width`, are listed in the manual.
        """
        if (target := as_path(path)).suffix.lower() in PICTURE_SUFFIXES:
            return application.draw(RenderRequest.of_slices(target, settings).export, self._snapshot, run=run)
        if settings:
            raise TypeError(f"'{min(settings)}' is for a figure or a film, which {target.name} is not.")
        return run(store(self._snapshot, target, table, force=force))

    def to_pandas(self, table: str = "memberships") -> pd.DataFrame:
        """One of "memberships", "events" and "changes"."""
        if table not in (choices := ("memberships", "events", "changes")):
            raise CoterieError(f"There is no table '{table}'. Choose from: {', '.join(choices)}.")
        return getattr(self, table).to_pandas()

    def _summary(self) -> Summary:
        communities, slices = counted_communities(self.community_count), self._tables.flows.slices.counted
        facts, shown = [f"{communities} over {slices}", f"Q = {self.modularity:.6f}"], self.events[:MOST_ROWS]
        return Summary("Tracked", facts, shown.to_pydict(), len(self.events) - len(shown), self.notes)


def track(
    graph: AnyGraph | list[AnyGraph] | dict[Any, AnyGraph],
    time: str | int | None = None,
    every: str | float | None = None,
    layers: str | int | None = None,
    coupling: float | None = None,
    method: str | None = None,
    weighted: bool | None = None,
    *,
    resolution: float | None = None,
    seed: int | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
    effort: float | None = None,
) -> Tracked:
    """Follow communities through the slices of one graph, or through a list or dict of graphs or of files.

    `time` names an edge column, which is cut by value, or by the width `every`, such as "1h" or 10. `layers`
    names a column of slices in no order. `coupling` is ω, by default the mean weight of an edge.
    The usual method is Leiden. A sliced project, given no method and no setting, keeps its communities.
    """
    overrides = Overrides(
        coupling=coupling,
        weighted=weighted,
        resolution=resolution,
        seed=seed,
        directed=directed,
        two_mode=two_mode,
        effort=effort,
    )
    chosen = LEIDEN if method is None else method_named(method)
    column, width, layer = (None if each is None else str(each) for each in (time, every, layers))
    items: Any = [graph] if isinstance(graph, str | os.PathLike) else graph
    if isinstance(items, list) and all(isinstance(each, str | os.PathLike) for each in items):
        paths = list(map(as_path, items))
        snapshot = run(
            open_slices(paths, ReadOptions(time=column, two_mode=two_mode), overrides, width, layer)
        )
        warn_of_losses(snapshot.state.whole.without_slices.notes)
    else:
        if isinstance(items, list):
            items = dict(enumerate(items, 1))
        if isinstance(items, dict):
            if not items:
                raise CoterieError("Give at least one graph.")
            graphs = [given_graph(each, two_mode).graph for each in items.values()]
            source = stack_of(graphs, list(map(str, items)))
        else:
            source = given_graph(items, two_mode, time=column, layer=layer).graph
        snapshot = run(sliced_as_asked(open_graph(source, overrides), column, width, layer))
    if isinstance(step := snapshot.state.whole.provenance[-1], Sliced) and step.untimed:
        warnings.warn(step.notes()[0], stacklevel=2)
    if method is None and is_already_tracked(snapshot, overrides):
        return Tracked(snapshot)
    return Tracked(snapshot.showing(run(detect(snapshot.state, chosen))))
