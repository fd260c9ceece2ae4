"""A lesson file, read and checked. Its format is described in docs/lesson-files.md."""

import tomllib
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from guiapp.graph.scoring import Scoring
from guiapp.lessons import toml_values
from guiapp.lessons.graph_sources import GraphFiles, GraphSource, source_of
from guiapp.lessons.placeholders import HIGHEST_RESOLUTION, check_placeholders, rescored
from guiapp.lessons.toml_values import TomlTable, within
from guiapp.model.lesson_record import LessonSource
from guiapp.quality.registry import OBJECTIVES
from guiapp.runtime.errors import CoterieError

MOST_NODES, MOST_COLOURS = 500, 9
_MOST_STAGES, _MOST_TRIALS, _MOST_BYTES = 20, 4, 1_000_000
LONGEST_TEXT, LONGEST_TITLE, _LONGEST_LABEL = 700, 60, 28
_DEFAULT_SCRAMBLE = 6
_LEAST_EFFORT, _MOST_EFFORT = 0.01, 10
_STAGE_KEYS = (
    *("text", "hint", "closing", "graph", "compare", "groups", "colours"),
    *("objective", "resolution", "directed", "goal", "start", "scramble", "seed", "effort", "try"),
    *("question", "withhold", "figures"),
)
_TRIAL_KEYS = ("label", "note", "objective", "resolution", "show", "split", "test")


@dataclass(frozen=True)
class Trial:
    """A button that tries something. It does whichever of these are set, in this order."""

    label: str
    note: str
    scoring: Scoring
    """The stage's, unless the trial names an objective or a resolution."""
    rescores: bool
    """Whether it names either."""
    show: str | None
    split: str
    test: bool


@dataclass(frozen=True)
class Stage:
    place: str
    """Where it is in its file, for messages."""
    text: str
    hint: str
    closing: str
    question: str
    withholds: bool
    has_figures: bool
    """False if braces in its texts are only braces."""
    graph: GraphSource
    compare: GraphSource | None
    groups: str
    """The node attribute that holds the known groups."""
    colours: int | None
    scoring: Scoring
    goal: str
    start: str
    scramble: int
    seed: int
    effort: float
    trials: tuple[Trial, ...]

    @property
    def plays_louvain(self) -> bool:
        return self.goal == "louvain"

    def with_question(self, text: str) -> str:
        return f"{text}\nQuestion: {self.question}" if self.question else text


@dataclass(frozen=True)
class Lesson:
    title: str
    stages: tuple[Stage, ...]
    source: LessonSource


def read_lesson(path: Path, *, is_built_in: bool = False) -> Lesson:
    with within(path.name):
        source = LessonSource(path.name, _read(path), is_built_in=is_built_in)
    return lesson_from(source, path.parent)


def lesson_from(source: LessonSource, folder: Path | None = None) -> Lesson:
    """Settings above the first stage apply to every stage. A file with no stages is one stage."""
    name, files = source.file_name, GraphFiles(folder, dict(source.graph_files))
    with within(name):
        table = _parse(source.text)
        toml_values.allow_only(table, ("title", "stage", *_STAGE_KEYS))
        title = toml_values.text(table, "title", LONGEST_TITLE, required=True)
        listed = toml_values.tables(table, "stage", _MOST_STAGES)
    shared = {key: value for key, value in table.items() if key in _STAGE_KEYS}
    places = [f"{name}, stage {number}" for number in range(1, len(listed) + 1)] or [name]
    stages = tuple(
        _stage({**shared, **each}, files, place) for each, place in zip(listed or [{}], places, strict=True)
    )
    return Lesson(title, stages, replace(source, graph_files=files.contents))


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
        _check_size(content)
        return content.decode("utf-8-sig")
    except OSError as error:
        raise CoterieError(f"The file could not be read: {str(error.strerror).lower()}.") from error
    except UnicodeDecodeError as error:
        raise CoterieError("A lesson must be a text file saved as UTF-8.") from error


def _check_size(content: bytes) -> None:
    if len(content) > _MOST_BYTES:
        raise CoterieError("The file is too large to be a lesson. Put a large graph in a file of its own.")


def _parse(text: str) -> TomlTable:
    _check_size(text.encode())
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise CoterieError(f"A lesson must be written in TOML, and this is not. {error}.") from error


def _stage(table: TomlTable, files: GraphFiles, place: str) -> Stage:
    with within(place):
        toml_values.allow_only(table, _STAGE_KEYS)
        with within("'graph'"):
            graph = source_of(table.get("graph"), files)
        with within("'compare'"):
            compare = source_of(table["compare"], files) if "compare" in table else None
        scoring = _scoring(table, Scoring(directed=toml_values.flag(table, "directed")))
        scramble = toml_values.whole_number(table, "scramble", 0, MOST_NODES)
        withholds, has_figures = toml_values.flag(table, "withhold"), toml_values.flag(table, "figures", True)
        trials = toml_values.tables(table, "try", _MOST_TRIALS)
        start = toml_values.choice(table, "start", ("best", "groups", "together"))
        if withholds and (start == "best" or trials):
            raise CoterieError(
                "A withheld solution cannot be the 'start', nor can there be buttons to 'try'."
            )
        prose = partial(_prose, table, scoring=scoring if has_figures else None)
        return Stage(
            place=place,
            text=prose("text", required=True),
            hint=prose("hint"),
            closing=prose("closing"),
            question=prose("question"),
            withholds=withholds,
            has_figures=has_figures,
            graph=graph,
            compare=compare,
            groups=toml_values.text(table, "groups", 200),
            colours=toml_values.whole_number(table, "colours", 2, MOST_COLOURS),
            scoring=scoring,
            goal=toml_values.choice(table, "goal", ("best", "beat-groups", "louvain")) or "best",
            start=start or ("together" if withholds else "best"),
            scramble=_DEFAULT_SCRAMBLE if scramble is None else scramble,
            seed=toml_values.whole_number(table, "seed", 0, 2**31 - 1) or 0,
            effort=toml_values.number(table, "effort", _LEAST_EFFORT, _MOST_EFFORT) or 1.0,
            trials=tuple(_trial(each, scoring, has_figures) for each in trials),
        )


def _scoring(table: TomlTable, otherwise: Scoring) -> Scoring:
    objective = toml_values.choice(table, "objective", tuple(OBJECTIVES))
    return rescored(otherwise, objective, toml_values.number(table, "resolution", 0, HIGHEST_RESOLUTION))


def _trial(table: TomlTable, of_stage: Scoring, has_figures: bool) -> Trial:
    with within("'try'"):
        toml_values.allow_only(table, _TRIAL_KEYS)
        split, scoring = table.get("split", ""), _scoring(table, of_stage)
        return Trial(
            label=toml_values.text(table, "label", _LONGEST_LABEL, required=True),
            note=_prose(table, "note", scoring if has_figures else None),
            scoring=scoring,
            rescores="objective" in table or "resolution" in table,
            show=toml_values.choice(table, "show", ("best", "groups")),
            split=str(split) if type(split) is int else toml_values.text(table, "split", 200),
            test=toml_values.flag(table, "test"),
        )


def _prose(table: TomlTable, key: str, scoring: Scoring | None, *, required: bool = False) -> str:
    """`scoring` is that of its figures, if it may have any."""
    text = toml_values.text(table, key, LONGEST_TEXT, required=required)
    if scoring is not None:
        with within(f"'{key}'"):
            check_placeholders(text, scoring)
    return text
