"""The subcommands."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from guiapp.cli.source import Source, read_source
from guiapp.cli.terminal import Terminal
from guiapp.document import state, storage
from guiapp.document.facts import Facts
from guiapp.document.state import Snapshot
from guiapp.drawing.paper import Paper
from guiapp.formats.project.contents import is_project
from guiapp.formats.writing import check_writable
from guiapp.layout.kinds import LayoutKind
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.text import format_q


def info(arguments: Namespace, terminal: Terminal) -> None:
    facts = Facts.of(_read(arguments, terminal).graph)
    terminal.report(asdict(facts), facts.rows())


def detect(arguments: Namespace, terminal: Terminal) -> None:
    _check_output(arguments)
    source = _read(arguments, terminal)
    snapshot = source.adopt(terminal.run(state.detect(source.graph, source.scoring, source.seed)))
    if arguments.output:
        terminal.note(
            *terminal.run(
                storage.store(_placed(snapshot, arguments, terminal), arguments.output, arguments.table)
            )
        )
    run = {"method": arguments.method, "seed": source.seed, "proved_optimal": False}
    _report(snapshot, terminal, run, {"Method": f"Louvain, seed {source.seed}"})


def score(arguments: Namespace, terminal: Terminal) -> None:
    snapshot = _snapshot(_read(arguments, terminal), arguments, terminal)
    snapshot.state.network.require_defined()
    _report(snapshot, terminal, {}, {})


def render(arguments: Namespace, terminal: Terminal) -> None:
    from guiapp.document.figures import export_snapshot
    from guiapp.drawing.application import application
    from guiapp.drawing.export import check_image_path
    from guiapp.drawing.theme import theme_named

    check_image_path(arguments.output)
    paper = Paper.of(arguments.width, arguments.dpi)
    snapshot = _placed(_snapshot(_read(arguments, terminal), arguments, terminal), arguments, terminal)
    application(offscreen=True)
    terminal.run(export_snapshot(snapshot, arguments.output, paper, theme_named(arguments.theme)))
    terminal.note(*filter(None, [snapshot.state.network.why_undefined]))
    _report(snapshot, terminal, {"output": str(arguments.output)}, {"Figure": str(arguments.output)})


def convert(arguments: Namespace, terminal: Terminal) -> None:
    _check_output(arguments)
    source = _read(arguments, terminal)
    if source.project or arguments.partition or arguments.layout:
        snapshot = _placed(_snapshot(source, arguments, terminal), arguments, terminal)
        notes = terminal.run(storage.store(snapshot, arguments.output, arguments.table))
    else:
        notes = terminal.run(storage.convert(source.graph, source.scoring, arguments.output, arguments.table))
    terminal.note(*notes)
    counts = {"nodes": source.graph.node_count, "edges": source.graph.edge_count}
    rows = {title.capitalize(): f"{count:,}" for title, count in counts.items()}
    terminal.report(
        {**counts, "output": str(arguments.output), "notes": notes},
        {**rows, "Written": str(arguments.output)},
    )


COMMANDS: dict[str, Callable[[Namespace, Terminal], None]] = {
    each.__name__: each for each in (info, detect, score, render, convert)
}


def _read(arguments: Namespace, terminal: Terminal) -> Source:
    source = terminal.run(read_source(arguments))
    terminal.note(*source.graph.notes)
    return source


def _snapshot(source: Source, arguments: Namespace, terminal: Terminal) -> Snapshot:
    snapshot = terminal.run(source.snapshot(arguments.partition))
    terminal.note(*(note for note in snapshot.notes if note not in source.graph.notes))
    return snapshot


def _placed(snapshot: Snapshot, arguments: Namespace, terminal: Terminal) -> Snapshot:
    return (
        terminal.run(state.laid_out(snapshot, LayoutKind(arguments.layout))) if arguments.layout else snapshot
    )


def _check_output(arguments: Namespace) -> None:
    output: Path | None = arguments.output
    if output is None:
        return
    if not is_project(output):
        check_writable(output)
    if output.exists() and arguments.file.exists() and output.samefile(arguments.file):
        raise CoterieError(
            f"{output} is the file being read, and writing would replace it. Choose another name."
        )


def _report(snapshot: Snapshot, terminal: Terminal, values: dict[str, object], rows: dict[str, str]) -> None:
    partition, resolution = snapshot.partition, snapshot.state.scoring.resolution
    network, modularity, count = (
        partition.network,
        partition.modularity(resolution),
        len(partition.communities),
    )
    terminal.report(
        {
            "modularity": modularity,
            "communities": count,
            "resolution": resolution,
            "weighted": network.weighted,
            "directed": network.directed,
            **values,
        },
        {
            "Modularity": format_q(modularity, 6),
            "Communities": f"{count:,}",
            "Settings": ", ".join([f"resolution {resolution:g}", *network.describe()]),
            **rows,
        },
    )
