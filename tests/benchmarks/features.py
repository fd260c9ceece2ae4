"""Time each feature through the API, the command line and the window, at several sizes.

    python -m tests.benchmarks.features [--only FEATURE...] [--edges 100 20000 200000] [--shape SHAPE]

The window and the API start with a project open. A command reads it too, but runs in this process, so it
leaves out half a second of imports. Times are in milliseconds, after a rehearsal on a small graph. Growth
is the factor for ten times the edges, from the last two sizes. The stall is the longest that the window was
unable to answer at the last size.
"""

import argparse
import io
import math
import os
import secrets
import tempfile
import time
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import networkx as nx
import pandas as pd

import guiapp
from guiapp.cli.main import main as run_command
from guiapp.detection.registry import LEIDEN
from guiapp.detection.sizes.constraint import SizeConstraint
from guiapp.drawing.figure import FigureOptions
from guiapp.drawing.theme import LIGHT
from guiapp.formats.options import ReadOptions
from guiapp.graph import edits
from guiapp.graph.provenance import Slicing
from guiapp.model.operations.encode import encoded_by
from guiapp.pictures.film_plan import FilmOptions
from guiapp.pictures.web.page import PageOptions
from guiapp.runtime import precompile
from guiapp.ui.export.choices import FigureChoices, PageChoices
from tests.benchmarks.study_files import SHAPES, StudyFiles
from tests.benchmarks.window import Bench

FRONTS = "api", "cli", "window"


class Feature(NamedTuple):
    api: Callable | None
    """Takes the study: `graph` is read from the file, and `given` is what `prepare` made of it."""
    cli: str | None
    """The file goes after the first word. @NAME is one of the study's files, and >NAME an output."""
    window: Callable | None
    """Takes the study, which has the `window`, its `workspace` and its `document`."""
    file: str = "edges.coterie"
    prepare: Callable = lambda s: None


def detection(file="edges.coterie", objective="modularity", **sizes):
    def in_window(s):
        s.workspace.choose_objective(objective)
        s.bench.wait()
        s.workspace.runs.run(LEIDEN, constraint=SizeConstraint(**sizes))

    words = "".join(f" --{name.replace('_', '-')} {value}" for name, value in sizes.items())
    return Feature(
        lambda s: guiapp.find_communities(s.graph, "leiden", objective=objective, **sizes),
        f"detect --method leiden --objective {objective}{words}",
        in_window,
        file,
    )


def figure(name, in_window, **settings):
    words = "".join(f" --{key.replace('_', '-')} {value}" for key, value in settings.items())
    return Feature(
        lambda s: guiapp.export_image(s.graph, s.out / name, **settings),
        f"render -o >{name}{words}",
        in_window,
    )


def encoded(**columns):
    def in_window(s):
        state = s.document.state
        for cue, column in columns.items():
            state = encoded_by(state, cue.removesuffix("_by"), column)
        s.document.set_appearance(state.appearance)

    return figure("map.png", in_window, **columns)


def of_slices(name, in_window, **settings):
    words = "".join(f" --{key} {value}" for key, value in settings.items())
    return Feature(
        lambda s: s.given.save(s.out / name, **settings),
        f"track -o >{name}{words}",
        in_window,
        "sliced.coterie",
        lambda s: guiapp.track(s.file),
    )


def exported(name, **options):
    return lambda s: s.window.exporter.export_figure(
        s.out / name, FigureChoices(options=FigureOptions(**options))
    )


def filmed(s):
    s.window.exporter.export_film(s.out / "film.gif", options=FilmOptions("level", speed=10))


def film_of_a_run(s):
    s.workspace.runs.run(LEIDEN)
    s.bench.wait()
    filmed(s)


def page(title):
    return lambda s: s.window.wide.show_page(title)


def edit(make, **arguments):
    """`make` and each of the API's arguments are functions of the nodes' ids."""
    return Feature(
        lambda s: guiapp.edit_graph(s.graph, **{name: value(s.ids) for name, value in arguments.items()}),
        None,
        lambda s: s.workspace.edits.make(make(s.ids)),
    )


def project_onto_first_side(s):
    menu = s.window.commands.menus["project-onto"]
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()


def from_python(call, prepare=lambda s: None):
    return Feature(call, None, None, prepare=prepare)


def as_networkx(s):
    return s.graph.to_networkx()


def found(s):
    return guiapp.find_communities(s.graph)


FEATURES = {
    "read": Feature(
        lambda s: guiapp.read_graph(s.path("edges.csv"), nodes=s.path("nodes.csv")),
        "info --nodes @nodes.csv",
        lambda s: s.window.opener.open(s.file, ReadOptions(nodes=s.path("nodes.csv"))),
        "edges.csv",
    ),
    "open": Feature(lambda s: guiapp.read_graph(s.file), "info", lambda s: s.window.opener.open(s.file)),
    "save": Feature(
        lambda s: guiapp.write_graph(s.graph, s.out / "saved.coterie", "community"),
        "convert -o >saved.coterie",
        lambda s: s.window.saver.save_to(s.out / "saved.coterie"),
    ),
    **{name: detection(objective=name) for name in ("modularity", "cpm", "map", "planted")},
    "two-mode": detection("two_mode.coterie"),
    "signed": detection("signed.coterie"),
    "exactly-k": detection(communities=5),
    "min-size": detection(min_size=8),
    "max-size": detection(max_size=10),
    "subdivide": Feature(None, None, lambda s: s.workspace.runs.subdivide(0)),
    "projection": Feature(
        lambda s: guiapp.project_graph(s.graph, "2"),
        "convert --project 2 -o >side.csv --table edges",
        project_onto_first_side,
        "two_mode.coterie",
    ),
    "profile": Feature(None, None, lambda s: s.document.select(s.document.partition.members(0))),
    "describe": Feature(lambda s: guiapp.describe(s.graph), "describe -o >tables.csv", page("Nodes")),
    "workbook": Feature(None, "describe -o >tables.xlsx", None),
    "community-table": Feature(
        lambda s: guiapp.write_graph(s.graph, s.out / "table.csv", "community", table="communities"),
        "convert -o >table.csv --table communities",
        page("Communities"),
    ),
    "edge-table": Feature(
        lambda s: s.graph.to_pandas(), "convert -o >table.csv --table edges", page("Edges")
    ),
    "attributes": Feature(None, None, page("Cross-table")),
    "from-attribute": Feature(
        lambda s: guiapp.modularity(s.graph, "town"),
        "score --partition town",
        lambda s: s.workspace.use_partition("town"),
    ),
    "explain": Feature(None, None, page("Explain")),
    "figure": figure("map.png", exported("map.png")),
    "by-category": encoded(colour_by="town", shape_by="team"),
    "by-number": encoded(colour_by="age", size_by="pagerank"),
    "labels": figure(
        "map.png",
        lambda s: s.document.set_appearance(replace(s.document.state.appearance, label_count=1000)),
        label_count=1000,
    ),
    "matrix": figure("matrix.png", page("Matrix"), picture="matrix"),
    "web-page": figure(
        "page.html",
        lambda s: s.window.exporter.export_figure(
            s.out / "page.html", PageChoices(LIGHT, FigureOptions(), PageOptions())
        ),
    ),
    "film": figure("film.gif", film_of_a_run, method="leiden", step_by="level", speed=10),
    "add-edge": edit(lambda ids: edits.AddEdges(ids[:1], ("new",)), add_edges=lambda ids: [(ids[0], "new")]),
    "delete-nodes": edit(lambda ids: edits.RemoveNodes(ids[::10]), remove_nodes=lambda ids: ids[::10]),
    "set-values": edit(
        lambda ids: edits.SetNodeValues("note", ids, ids),
        node_values=lambda ids: {"note": dict(zip(ids, ids, strict=True))},
    ),
    "reload": Feature(
        None,
        "convert --reload @corrected.csv -o >saved.coterie",
        lambda s: s.workspace.edits.reload(s.path("corrected.csv"), lambda notes: None),
    ),
    "respell": Feature(None, "convert --rename @spellings.csv -o >saved.coterie", None),
    "track": Feature(
        lambda s: guiapp.track(s.graph, time="week").events,
        "track --time week -o >members.csv",
        lambda s: s.workspace.set_slicing(Slicing("week")),
        "timed.coterie",
    ),
    "open-slices": Feature(None, "info", lambda s: s.window.opener.open(s.file), "sliced.coterie"),
    "changes": of_slices("changes.csv", page("Changes"), table="changes"),
    "alluvial": of_slices("flows.png", exported("flows.png", picture="diagram")),
    "multiples": of_slices("maps.png", exported("maps.png", picture="multiples"), picture="multiples"),
    "slice-film": of_slices("film.gif", filmed, speed=10),
    "frames-in": from_python(
        lambda s: guiapp.find_communities(s.given).to_pandas(),
        lambda s: (pd.DataFrame(s.files.edges), pd.DataFrame(s.files.nodes)),
    ),
    "nodes-out": from_python(lambda s: s.graph.to_pandas("nodes")),
    "series-in": from_python(lambda s: guiapp.modularity(s.graph, s.given), lambda s: found(s).to_pandas()),
    "result-in": from_python(lambda s: guiapp.modularity(s.graph, s.given), found),
    "backend": from_python(
        lambda s: nx.community.louvain_communities(s.given, backend="coterie"), as_networkx
    ),
}


def ready(front, feature, s):
    """Do what is not timed, and return what is."""
    s.file = s.path(feature.file)
    for name in ("nodes.csv", "corrected.csv", "spellings.csv"):
        s.path(name)
    if front == "api":
        s.graph = guiapp.read_graph(s.file)
        s.given = feature.prepare(s)
        return lambda: feature.api(s)
    if front == "cli":
        places = {"@": s.files.folder, ">": s.out}
        command, *words = [
            str(places[each[0]] / each[1:]) if each[0] in places else each for each in feature.cli.split()
        ]

        def run():
            with redirect_stdout(io.StringIO()), redirect_stderr(notes := io.StringIO()):
                assert run_command([command, str(s.file), *words]) == 0, notes.getvalue()

        return run
    s.window.wide.put_away()
    s.window.opener.open(s.path(feature.file.replace(".csv", ".coterie")))
    s.bench.wait()
    return lambda: (feature.window(s), s.bench.wait(), s.document.undo_stack.setClean())


def timed(front, feature, files, bench, clock):
    with tempfile.TemporaryDirectory() as out:
        study = SimpleNamespace(
            files=files, path=files.path, ids=tuple(files.ids.tolist()), out=Path(out), bench=bench
        )
        if front == "window":
            study.window, study.workspace, study.document = bench.window, bench.workspace, bench.document
        act = ready(front, feature, study)
        if front == "window":
            bench.idle(2)
            bench.stall = 0.0
        began = clock()
        act()
        return 1000 * (clock() - began)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", default=list(FEATURES), choices=FEATURES, metavar="FEATURE")
    parser.add_argument("--fronts", nargs="+", default=FRONTS, choices=FRONTS)
    parser.add_argument("--edges", nargs="+", type=int, default=[100, 20_000, 200_000])
    parser.add_argument("--shape", default=SHAPES[0], choices=SHAPES)
    parser.add_argument("--graph-seed", type=int, default=secrets.randbelow(10**6), help="to repeat graphs")
    parser.add_argument("--processor", action="store_true", help="count its time, as on a busy machine")
    arguments = parser.parse_args()
    sizes, clock = arguments.edges, time.process_time if arguments.processor else time.perf_counter
    warnings.simplefilter("ignore")
    for module in precompile.all_kernel_modules():
        module.load_on_all_cores()
    print(f"Generated with --graph-seed {arguments.graph_seed}")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["COTERIE_DATA_DIR"] = folder
        studies = [
            StudyFiles(Path(folder, str(at)), size, arguments.shape, arguments.graph_seed)
            for at, size in enumerate([100, *sizes])
        ]
        # The window comes last, so that its timers run beside nothing else.
        for front in sorted(arguments.fronts, key=FRONTS.index):
            bench = Bench(None, None) if front == "window" else None
            print(f"\n{front:<16}", *(f"{size:9,}" for size in sizes), "  growth", "   stall" * bool(bench))
            if bench:
                bench.workspace.jobs.failed.connect(print)
            for name in (each for each in arguments.only if getattr(FEATURES[each], front)):
                times = [timed(front, FEATURES[name], files, bench, clock) for files in studies][1:]
                growth = (
                    (times[-1] / times[-2]) ** (1 / math.log10(sizes[-1] / sizes[-2]))
                    if sizes[1:]
                    else math.nan
                )
                stall = f"{1000 * bench.stall:8.0f}" if bench else ""
                print(
                    f"{name:<16}", *(f"{each:9,.1f}" for each in times), f"{growth:7.1f}×", stall, flush=True
                )
        if bench:
            bench.window.close()


if __name__ == "__main__":
    main()
