"""What the status bar and every caption say about the objective in force, and the graph that it scores."""

from guiapp.model.state import Snapshot, State
lazy from guiapp.model.slice_state import SliceState, filters_behind


def objective_name(state: State) -> str:
    """Empty for plain modularity, which goes without saying."""
    objective = state.objective
    return "" if objective.goes_without_saying else objective.title_in_sentence


def scope_notes(state: State) -> list[str]:
    """Which part of the data is scored."""
    notes = []
    if isinstance(state, SliceState) and (slices := state.sliced.slices) is not None:
        notes.append(f"{slices.labels[state.index]} of {slices.counted}, scored alone")
    if filters := filters_behind(state):
        notes.append(f"filtered to {', '.join(filters.describe())}")
    return notes


def level_note(snapshot: Snapshot) -> str:
    """Empty unless communities are nested."""
    level = snapshot.state.history.shown_level(snapshot.cursor)
    return f"communities at {level.in_words}" if level.count > 1 else ""


def scoring_notes(state: State) -> tuple[str, ...]:
    """Sentences on what of the graph the score leaves out."""
    if state.graph.sides is not None and not state.scoring.two_mode:
        return "The two modes are scored as one.", *state.objective.notes
    return state.objective.notes
