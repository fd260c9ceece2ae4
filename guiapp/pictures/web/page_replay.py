"""A small graph's last run, move by move, with the window's narration."""

from dataclasses import replace
from typing import Any

import numpy as np

from guiapp.detection.trace import Level
from guiapp.drawing.scene import Scene
from guiapp.drawing.score_text import brief_equation
from guiapp.graph.partition import Partition
from guiapp.graph.quotient import QuotientGraph
from guiapp.model.beats import Beat, BeatOrder, Phase
from guiapp.model.narration import narrate
from guiapp.model.state import State
from guiapp.model.visit import Visit
from guiapp.pictures.collapsed_view import CollapsedView, collapse
from guiapp.pictures.web.page_map import page_colours, page_map, slots_of
from guiapp.pictures.web.zooms import Zooms
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.work import Job, Progress

MOST_REPLAYED_NODES = 150
_MOST_BEATS = 1500


def can_replay(state: State) -> bool:
    runs = state.history.runs
    is_small = 0 < state.graph.node_count <= MOST_REPLAYED_NODES and state.graph.edge_count <= 2500
    return (
        is_small
        and bool(runs)
        and 0 < len(runs[-1].trace) <= _MOST_BEATS
        and not state.objective.why_undefined
    )


def page_replay(state: State, zooms: Zooms) -> Job[dict[str, Any]]:
    """A map for each level, the colours of each partition, and the beats, which refer to those.

    Edits are left out: their words were written with names that the page may not hold.
    """
    history, objective = state.history, state.objective
    run, start = history.runs_with_starts[-1]
    # A run that follows other steps starts where they end, and that position is told in their words.
    first = Beat(start + (start > 0))
    beats = [first, *BeatOrder(history, "move").beyond(first)]
    beats = [
        each for each in beats if each.position <= start + run.length and each.phase is not Phase.QUESTION
    ]
    plain = replace(
        zooms.scene,
        colouring=None,
        firmness=None,
        appearance=replace(zooms.scene.appearance, names=False, colour_by="community", shape_by="uniform"),
    )
    levels: dict[Level | None, tuple[int, CollapsedView | None, Int64s]] = {}
    looks: dict[tuple[int, bytes], int] = {}
    maps: list[dict[str, Any]] = []
    colours: list[dict[str, Any]] = []
    told, scores = [], []
    for done, beat in enumerate(beats):
        yield Progress("Replaying the run", done / len(beats))
        partition = Partition.of(state.network, history.membership_at(beat.position))
        level = beat.level(history)
        scene = replace(plain, partition=partition, styles=state.styles_at(beat.position))
        if level not in levels:
            view = None if level is None else (yield from _collapsed(state, level, plain))
            picture = scene if view is None else view.scene(scene)
            levels[level] = len(maps), view, slots_of(picture.sizes.relative, picture.positions)
            maps.append((yield from page_map(replace(zooms, scene=picture), levels[level][2])))
        index, view, slots = levels[level]
        if (look := (index, partition.membership.tobytes())) not in looks:
            looks[look] = len(colours)
            colours.append(page_colours(scene if view is None else view.scene(scene), zooms, slots))
        visit = Visit.at(history, beat, partition, objective)
        nodes = np.zeros(0, np.int64) if visit is None else visit.move_gains.nodes
        narration, score = narrate(state, beat, visit), objective.score(partition)
        scores.append(score)
        told.append(
            {
                "map": index,
                "colours": looks[look],
                "visited": slots[nodes if view is None else view.holding(nodes)].tolist(),
                "when": narration.when,
                "sentence": narration.sentence,
                "working": narration.working,
                "note": narration.note,
                "seconds": round(narration.seconds, 1),
                "headline": brief_equation(objective, score),
            }
        )
    label = run.origin.method.label
    is_edited = start + run.length < history.end
    sequel = " The map shows the result as it was edited afterwards." if is_edited else ""
    return {
        "title": f"Replay {label}",
        "caption": f"{label}, move by move.{sequel}",
        "maps": maps,
        "colours": colours,
        "beats": told,
        "curve": _curve(scores),
    }


def _curve(scores: list[float]) -> list[str]:
    """The points of an SVG polyline in the unit square."""
    heights = (np.array(scores) - min(scores)) / (np.ptp(scores) or 1)
    return [f"{x:.4f},{1 - y:.4f}" for x, y in zip(np.linspace(0, 1, len(scores)), heights, strict=True)]


def _collapsed(state: State, level: Level, scene: Scene) -> Job[CollapsedView]:
    groups = QuotientGraph.of(state.network, level.aggregate_of_node, scene.sizes.ranking)
    return collapse(groups, scene.positions, scene.sizes)
