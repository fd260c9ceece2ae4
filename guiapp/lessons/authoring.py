"""Making a lesson of the open graph. Its file holds the edges, names and places, and never a solution."""

import json
from dataclasses import dataclass
from pathlib import Path

from guiapp.layout.kinds import LayoutKind
from guiapp.lessons.lesson_file import MOST_NODES, lesson_from
from guiapp.lessons.puzzle import set_puzzle
from guiapp.model.lesson_record import LessonSource
from guiapp.model.state import Snapshot, State
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.files import replacing
from guiapp.runtime.work import Job

_NODES_TO_A_WRONG_COLOUR, _MOST_SCRAMBLED = 5, 12


@dataclass(frozen=True)
class Brief:
    """What the teacher chooses."""

    title: str
    task: str
    question: str = ""
    colours: int | None = None
    withholds: bool = False
    starts_near_solution: bool = False


def why_no_lesson(state: State) -> str:
    """Empty if the graph can be made into one."""
    if state.graph.slices is not None:
        return "A lesson’s graph cannot have slices."
    if state.graph.node_count > MOST_NODES:
        return (
            f"The graph has {state.graph.node_count:,} nodes, and a lesson may have up to {MOST_NODES}. "
            "Filter it first."
        )
    return state.objective.why_undefined or ""


def keeps_positions(state: State, *, withholds: bool) -> bool:
    """A layout by community would show a withheld solution."""
    return not (withholds and state.layout == LayoutKind.GROUPED)


def write_lesson(snapshot: Snapshot, brief: Brief, path: Path) -> Job[None]:
    """Only once it has been set as a student's window will set it."""
    if problem := why_no_lesson(snapshot.state):
        raise CoterieError(problem)
    source = LessonSource(path.name, lesson_text(snapshot, brief))
    lesson = lesson_from(source)
    yield from set_puzzle(lesson.stages[0], lesson.title)
    with replacing(path) as temporary:
        temporary.write_bytes(source.text.encode())


def lesson_text(snapshot: Snapshot, brief: Brief) -> str:
    state, is_near = snapshot.state, brief.starts_near_solution and not brief.withholds
    graph, scoring = state.graph, state.scoring
    scramble = min(graph.node_count // _NODES_TO_A_WRONG_COLOUR + 1, _MOST_SCRAMBLED)
    settings = {
        "title": brief.title,
        # A lesson's file starts a new line only at a blank one.
        "text": brief.task.replace("\n", "\n\n"),
        "question": brief.question.replace("\n", "\n\n") or None,
        "figures": False,
        "withhold": brief.withholds,
        "colours": brief.colours,
        "objective": scoring.objective,
        "resolution": scoring.resolution if state.objective.kind.has_resolution else None,
        "directed": state.network.directed or None,
        "start": "best" if is_near else "together",
        "scramble": scramble if is_near else 0,
    }
    ends, weights = state.network.arcs
    names, has_weights = list(map(str, graph.names)), bool((weights != 1).any())
    edges = [
        _toml([names[one], names[other], *[weight] * has_weights])
        for (one, other), weight in zip(ends.tolist(), weights.tolist(), strict=True)
    ]
    lines = [
        *(f"{key} = {_toml(value)}" for key, value in settings.items() if value is not None),
        "graph = { nodes = [",
        *(f"    {{ {node} }}," for node in _nodes(snapshot, withholds=brief.withholds)),
        "], edges = [",
        *(f"    {edge}," for edge in edges),
        "], arcs = true }" if state.network.directed else "] }",
    ]
    return "\n".join(lines) + "\n"


def _nodes(snapshot: Snapshot, *, withholds: bool) -> list[str]:
    state, graph = snapshot.state, snapshot.state.graph
    names, labels = list(map(str, graph.names)), list(map(graph.label, range(graph.node_count)))
    columns: dict[str, list[str] | list[float] | list[int]] = {"name": names}
    # Labels that many nodes share name groups, not nodes.
    if labels != names and 2 * len(set(labels)) > len(labels):
        columns["label"] = labels
    if graph.sides is not None and state.scoring.two_mode:
        columns["mode"] = (graph.sides + 1).tolist()
    if snapshot.positions is not None and keeps_positions(state, withholds=withholds):
        columns["x"], columns["y"] = snapshot.positions.T.tolist()
    return [
        ", ".join(f"{key} = {_toml(value)}" for key, value in zip(columns, values, strict=True))
        for values in zip(*columns.values(), strict=True)
    ]


def _toml(value: object) -> str:
    """TOML writes texts, numbers and lists as JSON does, but for one character that it must escape."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
