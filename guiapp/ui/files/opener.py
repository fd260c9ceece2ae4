"""Opening files and samples. Nothing replaces the open graph until its successor has been read whole."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from guiapp.formats.errors import AmbiguousTable, FileProblem, NegativeWeights, TableOfNodes
from guiapp.formats.file_pair import graphs_and_nodes
from guiapp.formats.format import LessonFile
from guiapp.formats.options import DEFAULTS, Negative, ReadOptions
from guiapp.formats.preview import is_table
from guiapp.formats.registry import (
    LESSON_EXTENSION,
    READABLE,
    READABLE_PARTITIONS,
    READABLE_TABLES,
    is_partition_file,
)
from guiapp.graph.provenance import Reading, reading_of
from guiapp.model.operations.open import load, open_graph, with_partition
from guiapp.model.overrides import NO_OVERRIDES, Overrides
from guiapp.model.project_file import has_changed, is_project
from guiapp.model.samples import Sample
from guiapp.model.state import Snapshot
from guiapp.runtime import warmup
from guiapp.runtime.text import counted
from guiapp.runtime.work import Job
from guiapp.session.autosave_files import AutosaveFile, claim_abandoned_copy
from guiapp.session.loaded_document import LoadedDocument, prepare, prepared
from guiapp.session.workspace import Workspace
from guiapp.ui.files.file_chooser import FileChooser
from guiapp.ui.files.import_dialog import ImportDialog
from guiapp.ui.files.saver import PROJECTS, Saver
from guiapp.ui.look import Look
from guiapp.ui.notices import Notices
lazy from guiapp.formats.assembly import without_way_to_change
lazy from guiapp.model.operations.edit_graph import blank
lazy from guiapp.model.operations.track import read_files

_JOB, _TOPIC, _RECOVERY = "opening", "file", "recovery"
_TABLES = READABLE_TABLES | {"Other text": (".txt",)}
PARTITION_FILES = _TABLES | READABLE_PARTITIONS
_NEGATIVE_CHOICES: dict[str, Negative] = {
    "Keep the signs": "signed",
    "Drop negative edges": "drop",
    "Use absolute values": "absolute",
    "Ignore weights": "ignore",
}
_MOST_NOTES = 6


class Opener(QObject):
    read = Signal()
    """The open graph has just come from files of data, and not from a project."""
    found_lesson = Signal(object)
    """With the path of a file that proved to be one."""

    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        saver: Saver,
        chooser: FileChooser,
        notices: Notices,
        look: Look,
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._saver = window, workspace, saver
        self._chooser, self._notices, self._look = chooser, notices, look
        self.file: tuple[Path, ReadOptions, Overrides] | None = None
        """The file that the open graph was read from, and how."""
        self._offered: AutosaveFile | None = None
        """Held for its lock, so that no other window makes the same offer."""
        workspace.noted.connect(self.tell_notes)
        workspace.document.nodes_changed.connect(self._withdraw_note_on_the_sum)
        workspace.document.selection_changed.connect(self._make_way_for_profile)

    def choose(self) -> None:
        formats = PROJECTS | READABLE | {"Lessons": (LESSON_EXTENSION,)}
        self._chooser.to_read_several("Open a graph or project", formats, self.open_together)

    def choose_node_table(self) -> None:
        self._chooser.to_read("Join a node table", _TABLES, self._workspace.join_nodes)

    def choose_partition(self) -> None:
        self._chooser.to_read("Use a partition file", PARTITION_FILES, self._workspace.use_partition)

    def open(self, path: Path, options: ReadOptions = DEFAULTS, overrides: Overrides = NO_OVERRIDES) -> None:
        path = path.absolute()
        if is_partition_file(path.name):
            self._workspace.use_partition(path)
            return

        def opened(loaded: LoadedDocument) -> None:
            self._chooser.remember(path)
            self._saver.belongs_to(loaded.snapshot.project)
            if is_project(path):
                self.tell_notes(loaded.snapshot.notes[len(loaded.snapshot.state.whole.notes) :])
            else:
                self.file = path, options, overrides
                self._tell_what_was_read(path, options, overrides, loaded)
                self.read.emit()

        def read_again_if_changed(loaded: LoadedDocument) -> bool:
            """Answering Save may have replaced the very file that was read."""
            file = loaded.snapshot.project
            if is_stale := file is not None and has_changed(file.path, file.stamp):
                self.open(path, options, overrides)
            return is_stale

        job = prepare(load(path, options, overrides))
        self.start(
            job, opened, partial(self._refuse, path, options, overrides), is_stale=read_again_if_changed
        )

    def open_together(self, paths: list[Path]) -> None:
        """One file; or a graph, or one for each slice, perhaps with the table of their nodes."""
        if len(paths) == 1:
            self.open(paths[0])
        else:
            self._workspace.jobs.start(_JOB, graphs_and_nodes(paths), lambda found: self._open_all(*found))

    def _open_all(self, paths: list[Path], nodes: Path | None) -> None:
        def opened(loaded: LoadedDocument) -> None:
            self._chooser.remember_folder(paths[0])
            self.tell_notes((f"Read {len(paths):,} files, and added their edges up.", *loaded.snapshot.notes))
            self.read.emit()

        options = ReadOptions(nodes=nodes, all_nodes=True)
        if len(paths) == 1:
            self.open(paths[0], options)
        else:
            self.start(prepare(_load_all(paths, options)), opened)

    def open_sample(self, sample: Sample) -> None:
        self.start(prepare(sample.begin()))

    def open_blank(self) -> None:
        self.start(prepared(blank()))

    def change_reading(self) -> None:
        if self.file is not None:
            self._preview(*self.file)

    def offer_recovery(self) -> None:
        """If a crash left unsaved work, offer it. An ignored offer is made again at the next launch."""
        copy = self._offered = claim_abandoned_copy()
        if copy is None:
            return

        details = copy.details

        def recovered(_: LoadedDocument) -> None:
            self._saver.belongs_to(details.project_file)
            self._saver.autosave.adopt(copy)
            self._workspace.document.undo_stack.resetClean()
            self.offer_recovery()

        def discard() -> None:
            copy.discard()
            self.offer_recovery()

        title = Path(details.project).name or details.title or "a graph"
        cause = (
            "A script’s window was closed, and Coterie"
            if details.is_from_script
            else "Coterie did not close normally, and"
        )
        self._notices.tell(
            f"{cause} kept your unsaved work on {title}.",
            {"Recover it": lambda: self.start(prepare(load(copy.path)), recovered), "Discard it": discard},
            topic=_RECOVERY,
            stays=True,
        )

    def withdraw_offer(self) -> None:
        self._offered = None

    def tell_notes(self, notes: tuple[str, ...]) -> None:
        if notes:
            self._notices.tell(_as_lines(notes), topic=_TOPIC)

    def start(
        self,
        job: Job[LoadedDocument],
        opened: Callable[[LoadedDocument], None] = lambda _: None,
        failed: Callable[[Exception], None] | None = None,
        *,
        is_stale: Callable[[LoadedDocument], bool] = lambda _: False,
    ) -> None:
        warmup.load_in_background()

        def take(loaded: LoadedDocument) -> None:
            if is_stale(loaded):
                return
            self._notices.dismiss(_TOPIC, "problem", "news")
            self.file = None
            self._saver.belongs_to(None)
            self._workspace.document.open(loaded)
            opened(loaded)

        self._workspace.jobs.start(
            _JOB, job, lambda ready: self._saver.unless_unsaved(partial(take, ready)), failed=failed
        )

    def _withdraw_note_on_the_sum(self) -> None:
        if self._workspace.document.graph.slices is not None:
            self._notices.dismiss(_TOPIC)

    def _make_way_for_profile(self) -> None:
        if len(self._workspace.document.selection):
            self._notices.dismiss(_TOPIC)

    def _tell_what_was_read(
        self, path: Path, options: ReadOptions, overrides: Overrides, loaded: LoadedDocument
    ) -> None:
        state, notes = loaded.snapshot.state, loaded.snapshot.notes
        graph, reading = state.graph, reading_of(state.graph.provenance) or Reading()
        size = (
            f"{counted(graph.node_count, 'node')} and {graph.counted_edges(directed=state.scoring.directed)}"
        )
        choices = self._other_signs(path, options, overrides) if graph.is_signed else {}
        if notes or reading.shape is not None:
            choices["Change…"] = self.change_reading
        if "without weights" in (how := reading.describe()):
            notes = tuple(each.removeprefix("No weights were read. ") for each in notes)
        lines = f"Read {size} from {path.name}. {how}", *map(without_way_to_change, notes)
        self._notices.tell(_as_lines(lines), choices, topic=_TOPIC)

    def _other_signs(
        self, path: Path, options: ReadOptions, overrides: Overrides
    ) -> dict[str, Callable[[], None]]:
        return {
            title: partial(self.open, path, replace(options, negative=choice), overrides)
            for title, choice in _NEGATIVE_CHOICES.items()
            if choice != options.negative
        }

    def _refuse(self, path: Path, options: ReadOptions, overrides: Overrides, error: Exception) -> None:
        preview = partial(self._preview, path, options, overrides)
        if isinstance(error, LessonFile):
            self.found_lesson.emit(path)
        elif isinstance(error, TableOfNodes):
            join = partial(self._workspace.join_nodes, path)
            self._notices.show_error(error, {"Join it to the open graph": join, "Read it as edges…": preview})
        elif isinstance(error, AmbiguousTable):
            preview()
        elif isinstance(error, NegativeWeights):
            self._notices.show_error(error, self._other_signs(path, options, overrides))
        elif isinstance(error, FileProblem) and not is_project(path) and is_table(path):
            self._notices.show_error(error, {"Change the reading…": preview})
        else:
            self._notices.show_error(error)

    def _preview(self, path: Path, options: ReadOptions, overrides: Overrides) -> None:
        dialog = ImportDialog(self._window, self._look, path, options)
        dialog.accepted.connect(
            lambda: self.open(path, dialog.options, replace(overrides, two_mode=dialog.options.two_mode))
        )
        dialog.open()


def _load_all(paths: list[Path], options: ReadOptions) -> Job[Snapshot]:
    return (yield from with_partition(open_graph((yield from read_files(paths, options)))))


def _as_lines(notes: tuple[str, ...]) -> str:
    more = len(notes) - _MOST_NOTES
    if more > 0:
        notes = (*notes[:_MOST_NOTES], f"{more} more notes are under Graph, About This Graph.")
    return "\n".join(notes)
