"""What the subcommands share: the snapshot that the options describe, its output and its report."""

from argparse import Namespace
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from guiapp.cli.arguments import COMMANDS
from guiapp.cli.options import read_filters, read_options, read_overrides
from guiapp.cli.terminal import Interrupted, Terminal
from guiapp.detection.registry import Method
from guiapp.detection.sizes.constraint import UNCONSTRAINED, SizeConstraint
from guiapp.formats.write import TableKind, check_writable
from guiapp.layout.kinds import LayoutKind
from guiapp.model.operations.detect import Detection, numbered_from_top
from guiapp.model.operations.filter import filtered
from guiapp.model.operations.lay_out import laid_out
from guiapp.model.operations.open import open_file, with_partition
from guiapp.model.operations.overwrite import keeping_work_in, refuse_to_replace_input
from guiapp.model.operations.save import store
from guiapp.model.operations.use_partition import showing_partition
from guiapp.model.project_file import is_project
from guiapp.model.state import Snapshot, State
from guiapp.quality.registry import MODULARITY
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.files import check_folder
from guiapp.runtime.text import counted, format_q
from guiapp.runtime.work import Job
lazy from guiapp.model.operations.slicing import slice_alone
lazy from guiapp.model.operations.track import open_slices
lazy from guiapp.model.slice_tables import PICTURE_SUFFIXES, check_slice_output


class Invocation:
    def __init__(self, arguments: Namespace, terminal: Terminal) -> None:
        self._arguments, self.terminal, self.run = arguments, terminal, terminal.run
        self._output: Path | None = getattr(arguments, "output", None)
        self._is_forced: bool = getattr(arguments, "force", False)
        filters = read_filters(arguments)
        if self._output is not None:
            self._check_output(self._output)
        self.opened = self.run(self._opening())
        if filters:
            self.opened = self.run(filtered(self.opened, filters))
        self._settle_slices()
        state = self.state
        if state.filters:
            terminal.note(
                f"Filters ({', '.join(state.filters.describe())}) leave {state.graph.node_count:,} of "
                f"{counted(state.whole.node_count, 'node')}"
                f"{'' if state.graph.slices is None else ', counted once in each slice'}."
            )
        terminal.note(*self.opened.notes)
        if arguments.directed and not state.graph.has_direction:
            terminal.note("The edges have no direction, so --directed changes nothing.")

    @property
    def state(self) -> State:
        return self.opened.state

    @property
    def inputs(self) -> list[Path | str]:
        """What the options name that may be a file to read."""
        names = "file", "nodes", "partition", "reload", "rename"
        named = (getattr(self._arguments, name, None) for name in names)
        return [*filter(None, named), *getattr(self._arguments, "files", ())]

    def with_partition(self, wanted: str | None) -> Snapshot:
        """The one named, else the one that the file has, else Louvain's."""
        return self.noting(
            with_partition(self.opened) if wanted is None else showing_partition(self.opened, wanted)
        )

    def noting(self, operation: Job[Snapshot]) -> Snapshot:
        snapshot = self.run(operation)
        self.terminal.note(*snapshot.notes[len(self.opened.notes) :])
        return snapshot

    def detect(self, method: Method, constraint: SizeConstraint = UNCONSTRAINED) -> Snapshot:
        """As the window does, this obeys a project's pins. Ctrl+C ends a search with its best so far."""
        self.refuse_early()
        detection = Detection.of(self.state, method, constraint=constraint)
        if detection.origin.pins:
            self.terminal.note(f"Obeyed the project's {counted(detection.origin.pins, 'pin')}.")
        try:
            found = self.run(detection.job())
            self.terminal.note(*found.notes)
            is_for_window = found.hierarchy and self._output is not None and is_project(self._output)
            history = detection.history(numbered_from_top(found) if is_for_window else found)
        except Interrupted as interruption:
            if interruption.so_far is None or not method.keeps_best_so_far:
                raise
            history = detection.history(interruption.so_far(), stopped=True)
            self.terminal.note("Stopped early. This is the best partition found so far.")
        return self.opened.showing(self.state.with_another(history))

    def refuse_early(self) -> None:
        """Before long work, whatever is known by then to forbid writing its result."""
        if self._output is not None and is_project(self._output) and not self._is_forced:
            self.run(keeping_work_in(self._output, self.opened, is_complete=False))

    def placed(self, snapshot: Snapshot) -> Snapshot:
        if not (kind := getattr(self._arguments, "layout", None)):
            return snapshot
        return self.run(laid_out(self.run(with_partition(snapshot)), LayoutKind(kind)))

    def store(self, snapshot: Snapshot, usual_table: TableKind) -> tuple[str, ...]:
        """If there is an output."""
        if self._output is None:
            return ()
        table = getattr(self._arguments, "table", None) or usual_table
        notes = self.run(store(self.placed(snapshot), self._output, table, force=self._is_forced))
        self.terminal.note(*notes)
        return notes

    def report(
        self,
        values: Mapping[str, object],
        rows: Mapping[str, str],
        method: Method | None = None,
        *,
        with_resolution: bool = True,
    ) -> None:
        """A result, and then the settings that it depends on."""
        objective, seed = self.state.objective, self.state.seed
        network, words = objective.network, objective.network.describe()
        values = {
            **values,
            "objective": objective.kind.name,
            "weighted": network.weighted,
            "directed": network.directed,
            "two_mode": self.state.scoring.two_mode and self.state.graph.sides is not None,
            "signed": network.signed,
        }
        if with_resolution and objective.kind.has_resolution:
            values["resolution"], words = (
                objective.resolution,
                [f"resolution {objective.resolution:g}", *words],
            )
        if objective.coupling is not None:
            values["coupling"], words = objective.coupling, [f"coupling {objective.coupling:.6g}", *words]
        if not objective.goes_without_saying:
            words = [objective.title_in_sentence, *words]
        rows = {**rows, "Settings": ", ".join(words)}
        self.terminal.note(*objective.notes)
        if method is not None:
            values |= {"method": method.name, "seed": seed}
            rows["Method"] = f"{method.label}, seed {seed}"
        self.terminal.report(values, rows)

    def score_rows(self, score: float | None, modularity: float | None, remark: str = "") -> dict[str, str]:
        """The objective's own score, and modularity too if that is not the objective."""
        objective = self.state.objective
        rows = {objective.title: f"{format_q(score, 6)} {objective.unit}".rstrip() + remark}
        if objective.kind is not MODULARITY:
            rows[self.state.modularity.title] = format_q(modularity, 6)
        return rows

    def _opening(self) -> Job[Snapshot]:
        arguments = self._arguments
        options, overrides = read_options(arguments), read_overrides(arguments)
        if arguments.command == "track":
            return open_slices(arguments.files, options, overrides, arguments.every, arguments.layers)
        return open_file(arguments.file, options, overrides)

    def _settle_slices(self) -> None:
        """What has no meaning across slices is done for the one that is named."""
        arguments, slices = self._arguments, self.state.graph.slices
        if (wanted := getattr(arguments, "slice", None)) is not None:
            if slices is None:
                raise CoterieError("--slice needs a project with slices, which the command track can write.")
            self.opened = replace(slice_alone(self.opened, slices.index_of(wanted)), notes=self.opened.notes)
        elif slices is not None:
            is_usual = arguments.objective in (None, MODULARITY.name)
            if not (COMMANDS[arguments.command].spans_slices and is_usual):
                what = (
                    f"The command {arguments.command}" if is_usual else f"The objective {arguments.objective}"
                )
                way = f"In a project with slices, name one with --slice, such as '{slices.labels[0]}'."
                raise CoterieError(f"{what} has no meaning across slices. {way}")

    def _check_output(self, output: Path) -> None:
        """Refuse what is sure to fail, or to destroy an input, before the file is read."""
        arguments = self._arguments
        if not hasattr(arguments, "table") and hasattr(arguments, "force") and not is_project(output):
            raise CoterieError(
                f"Could not write {output.name}: only a project, ending in .coterie, holds this result."
            )
        if arguments.command == "track" and not is_project(output):
            if output.suffix.lower() not in PICTURE_SUFFIXES:
                check_slice_output(output, arguments.table or "membership")
        elif hasattr(arguments, "table") and not is_project(output):
            check_writable(output)
        check_folder(output)
        if not self._is_forced:
            refuse_to_replace_input(output, self.inputs)
