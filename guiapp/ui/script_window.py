"""The window that a script opens, and what the script can ask of it while it is open or afterwards."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
from PySide6.QtCore import QCoreApplication, QEventLoop
lazy import pandas as pd

from guiapp.formats.looks import COLOUR, COMMUNITY_NAME, colour_texts
from guiapp.formats.values import texts
from guiapp.graph.graph import Graph
from guiapp.model.operations.lay_out import laid_out
from guiapp.model.operations.save import as_graph
from guiapp.model.state import Snapshot
from guiapp.runtime.arrays import Float64s, Int32s
from guiapp.runtime.summary import MOST_ROWS, Summary
from guiapp.runtime.text import counted, format_q
from guiapp.runtime.work import finish
from guiapp.ui.window import MainWindow


class ScriptWindow(MainWindow):
    """Arrays follow the nodes of the script's own graph, through any renaming and merging."""

    def membership(self) -> Int32s:
        self._await_edits()
        return super().membership()

    def positions(self) -> Float64s:
        """(n, 2), with NaN for a node that is deleted, or filtered out before it had a place."""
        return self._for_script(self._placed().positions_in_whole, np.nan).copy()

    def names(self) -> dict[int, str]:
        """Of the communities, by number."""
        snapshot = self._snapshot()
        return {each: snapshot.styles.name(each) for each in snapshot.partition.communities.tolist()}

    def colours(self) -> dict[int, str]:
        """Of the communities, by number, as "#rrggbb"."""
        snapshot = self._snapshot()
        communities = snapshot.partition.communities.tolist()
        return {each: f"#{snapshot.styles.colour(each) & 0xFFFFFF:06x}" for each in communities}

    colors = colours

    def graph(self) -> Graph:
        """As edited and filtered, with its positions, its settings and the attribute `community`."""
        return replace(as_graph(self.document.on_show.snapshot(self._placed())), notes=())

    def to_pandas(self) -> pd.DataFrame:
        """A row for each node of `graph()`, with its community, that one's name and colour, and its place."""
        graph, snapshot = self.graph(), self.document.on_show.snapshot(self._snapshot())
        communities, rows = np.unique(snapshot.partition.membership, return_inverse=True)
        looks: dict[str, pa.Array] = {
            COMMUNITY_NAME: texts(list(map(snapshot.styles.name, communities.tolist()))).take(rows),
            COLOUR: colour_texts(np.fromiter(map(snapshot.styles.colour, communities.tolist()), int)).take(
                rows
            ),
        }
        return replace(graph, node_attributes={**graph.node_attributes, **looks}).to_pandas("nodes")

    def _repr_html_(self) -> str:
        names, partition = self.names(), self.document.on_show.partition
        facts = [
            counted(self.document.on_show.graph.node_count, "node"),
            counted(len(names), "community", "communities"),
            f"{self.document.state.objective.symbol} = {format_q(self.document.score)}",
        ]
        shown = list(names)[:MOST_ROWS]
        columns: dict[str, list[int] | list[str]] = {
            "community": shown,
            "name": [names[each] for each in shown],
            "nodes": list(map(partition.size_of, shown)),
        }
        return Summary("Window", facts, columns, len(names) - len(shown)).as_html()

    def _snapshot(self) -> Snapshot:
        self._await_edits()
        document = self.document
        return Snapshot(document.state, document.cursor, document.positions if document.is_placed else None)

    def _placed(self) -> Snapshot:
        """A large graph's first layout may still be under way."""
        return finish(laid_out(self._snapshot()))

    def _await_edits(self) -> None:
        """On a large graph, a worker makes them."""
        while self.workspace.edits.is_busy and not self.workspace.drag.is_on:
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
