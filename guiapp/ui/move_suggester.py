"""Finding the best single move and offering it."""

from collections.abc import Callable

import numpy as np

from guiapp.detection.best_move import Suggestion, best_move
from guiapp.model.phrases import explain_move
from guiapp.session import by_hand
from guiapp.session.workspace import Workspace
from guiapp.ui.notices import Notices

_TOPIC = "suggestion"


class MoveSuggester:
    def __init__(self, workspace: Workspace, notices: Notices, reveal: Callable[[int], None]) -> None:
        self._workspace, self._document = workspace, workspace.document
        self._notices, self._reveal = notices, reveal
        self._document.partition_changed.connect(self._withdraw)

    def suggest(self) -> None:
        document, spare = self._document, self._document.unused_community()
        self._workspace.playback.pause()
        free = np.setdiff1d(np.arange(document.graph.node_count), document.state.pins, assume_unique=True)
        job = best_move(
            document.partition, document.state.objective, free, spare if document.offers(spare) else None
        )
        self._workspace.jobs.start(_TOPIC, job, self._offer)

    def _offer(self, found: Suggestion | None) -> None:
        document = self._document
        if found is None:
            who = "unpinned node" if len(document.state.pins) else "node"
            objective = document.state.objective
            self._notices.tell(
                f"No single {who} can {objective.improve} {objective.symbol} by moving. "
                "Several together still might.",
                topic=_TOPIC,
            )
            return
        nodes = np.array([found.node])
        self._reveal(found.node)
        document.suggested.emit()
        reason = explain_move(document.graph, document.styles, document.move_gains(nodes), found.target)
        choices = {"Make this move": lambda: by_hand.assign(document, nodes, found.target)}
        self._notices.tell(f"The best single move: {reason}", choices, topic=_TOPIC, stays=True)

    def _withdraw(self) -> None:
        self._workspace.jobs.cancel(_TOPIC)
        self._notices.dismiss(_TOPIC)
