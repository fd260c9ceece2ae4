"""The command that repeats a partition's first run."""

import re
import shlex
import subprocess
import sys
from typing import NamedTuple

from guiapp.formats.options import SEPARATORS, as_arguments
from guiapp.graph.filters import EdgeFilter, Filters
from guiapp.graph.provenance import Adjustment, Joined, Read, Reloaded, Reweighed, Stacked
from guiapp.graph.scoring import USUAL_OBJECTIVE
from guiapp.graph.subset import select
from guiapp.model.provenance import Origin
from guiapp.model.state import State
from guiapp.quality.in_force import objective_for
from guiapp.quality.registry import OBJECTIVES
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.version import VERSION
from guiapp.runtime.work import Job


class _Source(NamedTuple):
    files: tuple[str, ...]
    options: tuple[str, ...] = ()
    is_read_as_one_mode: bool = False


def repeat_command(state: State, origin: Origin, project: str | None) -> Job[str | None]:
    """None if a hand or a clock had a part in the run, or if its graph has been edited since.

    The state is saved as `project`, if at all. Only that, and not the source file, holds edits.
    """
    method, scoring = origin.method, origin.scoring
    if (
        origin.resumed
        or origin.pins
        or origin.stopped
        or origin.revision != state.whole.revision
        or not method.function
        or scoring.objective not in OBJECTIVES
    ):
        return None
    if method.takes_time_limit and not origin.proved:
        return None
    if _has_another_null_model(state, origin):
        return None
    source = _from_file(state, origin) or _from_project(state, origin, project)
    if source is None or not (yield from _filters_leave_the_same(state, origin)):
        return None
    ignores_modes = not scoring.two_mode and state.graph.sides is not None
    words = [*source.options, f"--method={method.name}", f"--seed={origin.seed}", *origin.constraint.options]
    is_sliced = state.whole.slicing is not None
    switches = {
        f"--objective={scoring.objective}": {scoring.objective, state.scoring.objective} != {USUAL_OBJECTIVE},
        f"--resolution={scoring.resolution or 0:.12g}": scoring.resolution is not None,
        f"--coupling={scoring.coupling or 0:.12g}": is_sliced and scoring.coupling is not None,
        "--one-mode": ignores_modes and not source.is_read_as_one_mode,
        "--unweighted": not scoring.weighted,
        "--directed": scoring.directed,
        f"--effort={origin.effort:g}": method.takes_effort and {origin.effort, state.effort} != {1},
        f"--time-limit={origin.time_limit}": origin.time_limit is not None,
    }
    words += [option for option, is_on in switches.items() if is_on]
    files = [f"./{file}" if file.startswith("-") else file for file in source.files]
    return " ".join(map(quoted, ["coterie", "track" if is_sliced else "detect", *files, *words]))


def quoted(word: str, platform: str = sys.platform) -> str:
    """For the shell of this system. On Windows, double quotes are what cmd and PowerShell share."""
    if platform != "win32":
        return shlex.quote(word)
    if re.fullmatch(r"[\w+=:./-]+", word):
        return word
    # It quotes only a word with a space in it, so it is lent one.
    return '"' + subprocess.list2cmdline([f" {word}"])[2:]


def _has_another_null_model(state: State, origin: Origin) -> bool:
    """A table that was joined since the run may have given the graph two modes, or taken them away."""
    if origin.in_force is None or not any(isinstance(each, Joined) for each in state.whole.provenance):
        return False
    return origin.in_force.citation != objective_for(state.graph, origin.scoring).citation


def _filters_leave_the_same(state: State, origin: Origin) -> Job[bool]:
    """The values that they go by may have changed since the run, which gives the graph no new revision."""
    filters = origin.filters
    if origin.subset is None or (filters.attribute is None and filters.edges is None):
        return True
    if filters == state.filters:
        return origin.subset == state.subset_digest
    try:
        subset = yield from select(state.whole, filters)
    except CoterieError:
        return False
    return origin.subset == ("" if subset.cut(state.whole) is state.whole else subset.digest)


def _from_file(state: State, origin: Origin) -> _Source | None:
    steps, slicing = state.whole.without_slices.provenance, state.whole.slicing
    read, *later = tuple(each for each in steps if not isinstance(each, Reloaded | Stacked)) or [None]
    stack = next((each for each in steps if isinstance(each, Stacked)), None)
    if not isinstance(read, Read):
        return None
    files = stack.files if stack and slicing else () if read.file is None else (read.file,)
    if not files or len(set(files)) < len(files):
        return None
    if state.filter_state is not None and state.filter_state.by_former_weight:
        return None
    tables = [each.file for each in later if isinstance(each, Joined)]
    # The command line joins one table, and settles negative weights by the column that it weighs by.
    if len(tables) > 1 or not all(isinstance(each, Joined | Reweighed) for each in later):
        return None
    if len(tables) < len(later) and read.adjustments.keys() - {Adjustment.MISSING_WEIGHTS}:
        return None
    options = dict(read.options)
    if any(isinstance(each, Joined) and each.all_nodes for each in later):
        options["all_nodes"] = True
    # --one-mode would undo the reading as well as the switch.
    if read.reading is not None and read.reading.two_mode and not origin.scoring.two_mode:
        return None
    if origin.scoring.two_mode and options.get("two_mode") is False and state.graph.sides is not None:
        return None
    # The reading gives its own weight again, whose name in the graph need not be that of a column.
    as_read = next(
        (each.former for each in later if isinstance(each, Reweighed)), state.whole.rows.weight_name
    )
    if origin.weight is not None and (origin.weight != as_read or read.version != VERSION):
        options["weight"] = origin.weight
    if slicing is not None:
        # Given to track, the time and the layer say how to slice.
        options.pop("time", None)
        if slicing.layers or stack is not None:
            options.pop("layer", None)
    if options.get("separator") in SEPARATORS.values():
        options["separator"] = next(name for name, mark in SEPARATORS.items() if mark == options["separator"])
    words = [option if value is None else f"{option}={value}" for option, value in as_arguments(options)]
    words += [*(f"--nodes={each}" for each in tables), *_filter_options(origin.filters)]
    if slicing is not None and (slicing.layers or stack is None or slicing.column != stack.column):
        words.append(f"--{'layers' if slicing.layers else 'time'}={slicing.column}")
        words += [] if slicing.every is None else [f"--every={slicing.every}"]
    return _Source(files, tuple(words), is_read_as_one_mode=options.get("two_mode") is False)


def _from_project(state: State, origin: Origin, project: str | None) -> _Source | None:
    """A project's own switches hold unless an option turns them on."""
    then, now = origin.scoring, state.scoring
    if project is None or len(state.pins) or origin.weight != state.graph.rows.weight_name:
        return None
    if (now.directed and not then.directed) or (then.weighted and not now.weighted):
        return None
    if (then.two_mode and not now.two_mode) or (then.resolution is None and now.resolution is not None):
        return None
    if then.coupling is None and now.coupling is not None:
        return None
    return _Source((project,)) if origin.filters == state.filters else None


def _filter_options(filters: Filters) -> list[str]:
    edges = filters.edges or EdgeFilter("")
    bounds = ["" if each is None else repr(each).removesuffix(".0") for each in (edges.least, edges.most)]
    options = {
        **{f"--where={filters.attribute}={value}": True for value in filters.values},
        **{f"--edge-where={edges.attribute}={value}": True for value in edges.values},
        f"--edge-range={edges.attribute}={':'.join(bounds)}": any(bounds),
        "--no-loops": filters.no_loops,
        f"--min-weight={filters.least_weight:.12g}": filters.least_weight > 0,
        f"--min-degree={filters.least_degree}": filters.least_degree > 0,
        f"--core={filters.core}": filters.core > 0,
        "--largest-component": filters.largest_component,
    }
    return [option for option, is_on in options.items() if is_on]
