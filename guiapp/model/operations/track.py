"""Following communities through slices, for the command line and the API. The run itself is a `Detection`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from guiapp.formats.assembly import SLICING_HINT
from guiapp.formats.nodes import join_node_table
from guiapp.formats.options import DEFAULTS, ReadOptions
from guiapp.formats.read import read_graph
from guiapp.formats.values import unused
from guiapp.graph.graph import Graph
from guiapp.graph.provenance import Adjustment, Read, Slicing, Stacked, reading_of
from guiapp.graph.slicing.copies import notes_that_still_hold
from guiapp.graph.slicing.stack import stacked
from guiapp.graph.slicing.suggestion import declared_slicing
from guiapp.graph.slicing.times import natural_key
from guiapp.model.operations.open import open_file, open_graph
from guiapp.model.operations.slicing import with_slicing
from guiapp.model.overrides import NO_OVERRIDES, Overrides
from guiapp.model.project_file import is_project
from guiapp.model.provenance import Resliced
from guiapp.model.state import Snapshot
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import one_line
from guiapp.runtime.work import Job, Progress


def open_slices(
    paths: Sequence[Path],
    options: ReadOptions = DEFAULTS,
    overrides: Overrides = NO_OVERRIDES,
    every: str | None = None,
    layers: str | None = None,
) -> Job[Snapshot]:
    """Sliced by `options.time` or by `layers`; or else by file, or as the one file or project says."""
    options = options if layers is None or len(paths) > 1 else replace(options, layer=layers)
    if len(paths) == 1:
        snapshot = yield from open_file(paths[0], options, overrides)
    else:
        overrides = replace(overrides, two_mode=options.two_mode)
        snapshot = open_graph((yield from read_files(paths, options)), overrides)
    time, layers = options.time or None, layers or (None if options.time else options.layer or None)
    # The reader knows a column by its number too.
    if snapshot.project is None and (reading := reading_of(snapshot.state.whole.provenance)) is not None:
        time, layers = time and (reading.time or time), layers and (reading.layer or layers)
    return (yield from sliced_as_asked(snapshot, time, every, layers))


def sliced_as_asked(
    snapshot: Snapshot, time: str | None, every: str | None, layers: str | None
) -> Job[Snapshot]:
    whole = snapshot.state.whole
    if time is not None and layers is not None:
        raise CoterieError("Slices come from a column of times or from one of layers. Leave one out.")
    slicing = whole.slicing or declared_slicing(whole)
    if (column := time or layers) is not None:
        slicing = Slicing(column, layers=layers is not None)
    if slicing is None:
        columns = ", ".join(one_line(each, 40) for each in whole.rows.attributes) or "none"
        raise CoterieError(
            f"Name the column that holds the time or the layers, or give several files. "
            f"The edges' columns: {columns}."
        )
    result = yield from with_slicing(
        snapshot, slicing if every is None else structs.replace(slicing, every=every)
    )
    return replace(result, notes=notes_that_still_hold(result.notes))


def is_already_tracked(snapshot: Snapshot, overrides: Overrides) -> bool:
    """Whether it has communities that were made for these slices, and no setting asks for others."""
    if overrides != NO_OVERRIDES or snapshot.project is None or not snapshot.state.histories:
        return False
    history = snapshot.state.history
    return bool(history.segments) or not any(isinstance(step, Resliced) for step in history.past)


def read_files(paths: Sequence[Path], options: ReadOptions = DEFAULTS) -> Job[Graph]:
    """As one graph, whose `declared_slicing` gives a slice for each.

    Files whose names differ only in their numbers go by those, since a shell lists 10 before 2.
    """
    if not paths or any(map(is_project, paths)):
        raise CoterieError("Give one project, or the files of one or more graphs.")
    if len({each.resolve() for each in paths}) < len(paths):
        raise CoterieError("A file is named twice. Each is one slice.")
    if len({re.sub("[0-9]+", "0", str(each)) for each in paths}) == 1:
        paths = sorted(paths, key=lambda each: natural_key(str(each)))
    graphs = []
    for path in paths:
        graph = yield from read_graph(path, replace(options, nodes=None, label_column=None))
        graphs.append(replace(graph, notes=tuple(each for each in graph.notes if SLICING_HINT not in each)))
    yield Progress("Joining the files")
    reads = [step for each in graphs for step in each.provenance if isinstance(step, Read)]
    adjustments: Counter[Adjustment] = Counter()
    for read in reads:
        adjustments.update(read.adjustments)
    graph = stack_of(graphs, _slice_names(paths), tuple(each.name for each in paths))
    first = structs.replace(reads[0], file=None, size=None, adjustments=dict(adjustments))
    graph = replace(graph, provenance=(first, *graph.provenance))
    if options.nodes is not None:
        graph = yield from join_node_table(graph, options.nodes, options)
    return graph if options.label_column is None else graph.labelled_by(options.label_column)


def stack_of(graphs: Sequence[Graph], names: Sequence[str], files: tuple[str, ...] = ()) -> Graph:
    taken = [name for each in graphs for name in (*each.rows.attributes, each.rows.weight_name or "")]
    return stacked(graphs, Stacked(files, unused("file" if files else "slice", taken), tuple(names)))


def _slice_names(paths: Sequence[Path]) -> list[str]:
    """The shortest that tell the files apart."""
    options = (
        [Path(each.name.removesuffix(".gz")).stem for each in paths],
        [each.name for each in paths],
        [f"{each.resolve().parent.name}/{each.name}" for each in paths],
        [f"{number}: {each.name}" for number, each in enumerate(paths, 1)],
    )
    return next(names for names in options if len(set(names)) == len(names))
