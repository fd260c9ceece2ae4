"""What an edit would do to the score, where the graph is small enough to make it and see."""

from guiapp.graph.edits import GraphEdit
from guiapp.model.operations.edit_graph import edited
from guiapp.model.state import Snapshot
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import finish
from guiapp.session.document import Document
from guiapp.session.worker_policy import Cost, policy


def can_preview(document: Document) -> bool:
    state = document.state
    size = (state.whole.edge_count + state.whole.node_count) * state.objective.relative_cost
    return policy.is_quick(round(size), Cost.TEXT)


def describe_effect(document: Document, edit: GraphEdit) -> str:
    """As in "ΔQ = +0.0123". Empty if it cannot be told at once."""
    if not can_preview(document):
        return ""
    try:
        after = finish(edited(Snapshot(document.state, document.cursor), edit)).snapshot
    except CoterieError:
        return ""
    objective = after.state.objective
    if (score := objective.score_if_defined(after.partition)) is None:
        return ""
    return (
        objective.equation(score)
        if document.score is None
        else objective.describe_change(score - document.score)
    )
