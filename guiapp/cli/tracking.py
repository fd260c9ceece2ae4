"""The subcommand that follows communities through slices."""

from argparse import Namespace
from collections import Counter

from guiapp.analysis.flows import EventKind
from guiapp.cli.commands import quality
from guiapp.cli.invocation import Invocation
from guiapp.cli.options import read_overrides
from guiapp.detection.registry import LEIDEN
from guiapp.model.methods_paragraph import methods_paragraph
from guiapp.model.operations.track import is_already_tracked
from guiapp.model.project_file import is_project
from guiapp.model.slice_tables import PICTURE_SUFFIXES, SliceTables
from guiapp.runtime.errors import CoterieError
lazy from guiapp.drawing.application import application
lazy from guiapp.pictures.render_request import RenderRequest

_SETTINGS = "picture", "width", "height", "dpi", "theme", "title", "speed"


def track(invocation: Invocation, arguments: Namespace) -> None:
    rendering = _rendering(arguments)
    is_kept = arguments.method is None and is_already_tracked(invocation.opened, read_overrides(arguments))
    method = None if is_kept else arguments.method or LEIDEN
    snapshot = invocation.opened if method is None else invocation.detect(method)
    if rendering is None:
        invocation.store(snapshot, "membership")
    else:
        application(offscreen=True)
        invocation.run(rendering.export(invocation.placed(snapshot)))
    flows, output = SliceTables.of(snapshot).flows, arguments.output
    slices, events = flows.slices, Counter(each.kind for each in flows.events)
    values, rows = quality(invocation, snapshot)
    changing, project = int((flows.changes > 0).sum()), output is not None and is_project(output)
    values |= {
        "slice_labels": list(slices.labels),
        "nodes": len(slices.present),
        "changing_nodes": changing,
        "events": {str(kind): events[kind] for kind in EventKind},
        "methods": invocation.run(methods_paragraph(snapshot, output.name if project else None)),
    }
    rows["Nodes that change"] = f"{changing:,} of {len(slices.present):,}"
    if slices.is_ordered:
        rows["Events"] = flows.counted_events
    invocation.report(values, rows, method)
    if not is_kept and (origin := snapshot.state.history.origin) is not None and origin.stopped:
        raise KeyboardInterrupt


def _rendering(arguments: Namespace) -> RenderRequest | None:
    given = {name: value for name in _SETTINGS if (value := getattr(arguments, name)) is not None}
    if arguments.output is not None and arguments.output.suffix.lower() in PICTURE_SUFFIXES:
        return RenderRequest.of_slices(arguments.output, given)
    if given:
        raise CoterieError(
            f"--{min(given)} is for a picture. Give -o a name that ends in {', '.join(PICTURE_SUFFIXES)}."
        )
    return None
