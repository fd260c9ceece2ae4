"""The subcommand that follows communities through slices."""

from argparse import Namespace
from collections import Counter

from guiapp.analysis.flows import EventKind
from guiapp.cli.commands import quality
from guiapp.cli.invocation import Invocation
from guiapp.model.methods_paragraph import methods_paragraph
from guiapp.model.project_file import is_project
from guiapp.model.slice_tables import SliceTables
from guiapp.runtime.text import counted


def track(invocation: Invocation, arguments: Namespace) -> None:
    snapshot = invocation.detect(arguments.method)
    invocation.store(snapshot, "membership")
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
        rows["Events"] = ", ".join(counted(events[kind], kind) for kind in EventKind)
    invocation.report(values, rows, arguments.method)
    if (origin := snapshot.state.history.origin) is not None and origin.stopped:
        raise KeyboardInterrupt
