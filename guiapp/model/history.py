"""A named partition and how it came to be: runs and edits in turn. The timeline is a cursor over it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from guiapp.detection.registry import Method
from guiapp.detection.trace import Trace
from guiapp.drawing.palette import Styles
from guiapp.graph.hierarchy import FLAT, Hierarchy, ShownLevel
from guiapp.model.provenance import EditedByHand, Given, Origin, PartitionStep, Ran, Subdivided, name_source
from guiapp.model.time_axis import RunSpan, TimeAxis
from guiapp.model.timeline import Moment, Pass, RunTimeline, Section
from guiapp.runtime.arrays import Int32s, Int64s


@dataclass(frozen=True, eq=False)
class Run:
    origin: Origin
    timeline: RunTimeline
    length: int
    """How many of the timeline's steps are kept."""

    @classmethod
    def of(cls, origin: Origin, trace: Trace) -> Run:
        timeline = RunTimeline.of(trace)
        return cls(origin, timeline, len(timeline))

    @property
    def trace(self) -> Trace:
        return self.timeline.trace

    @property
    def made_by(self) -> Ran:
        made, count = int(self.timeline.moves_at(self.length)), len(self.trace)
        return Ran(self.origin, (made, count) if made < count else None, version=self.origin.version)

    def membership_at(self, step: int) -> Int32s:
        return self.trace.membership_at(int(self.timeline.moves_at(step)))


@dataclass(frozen=True, eq=False)
class Edit:
    nodes: Int64s
    targets: Int32s
    text: str
    made_by: Ran | Subdivided | None = None
    """None for an edit by hand."""
    hierarchy: Hierarchy | None = None
    """From here on, if the edit changes it."""
    length: int = field(default=1, init=False)


class StartToken:
    """Shared by the copies of a history that share its `start`, so that they share its score."""


@dataclass(frozen=True, eq=False)
class Earlier:
    """A partition as it was under other filters. It gets its timeline back when those return."""

    history: History
    nodes: Int64s
    """Its nodes, as indices into the whole graph."""
    digest: str
    """Of the subset that those filters left."""


@dataclass(frozen=True, eq=False)
class History:
    """Position 0 is `start`, and each segment adds its length. Immutable, so undo can keep many."""

    name: str
    start: Int32s
    segments: tuple[Run | Edit, ...] = ()
    styles: Styles = field(default_factory=Styles)
    past: tuple[PartitionStep, ...] = ()
    """How `start` was made. Empty if the nodes began apart."""
    outside: Int32s | None = None
    """Under a filter: each node of the whole graph's community when the filter was set, or −1."""
    earlier: Earlier | None = None
    is_renamed: bool = False
    start_hierarchy: Hierarchy = FLAT
    level: int | None = None
    """Of the hierarchy, on show: 0 is the coarsest, and None the finest."""
    start_token: StartToken = field(default_factory=StartToken, repr=False)

    @classmethod
    def of_run(cls, run: Run) -> History:
        return cls(run.origin.title, run.trace.first_numbers, (run,))

    @classmethod
    def given(cls, title: str, membership: Int32s, styles: Styles | None = None) -> History:
        return cls(title, membership, styles=styles or Styles(), past=(Given(title),))

    @property
    def basis(self) -> Origin | None:
        """Of the search that gave `start`, if it left no trace."""
        return self.past[0].origin if len(self.past) == 1 and isinstance(self.past[0], Ran) else None

    @property
    def source(self) -> str:
        """Where `start` came from, in a few words."""
        return name_source(self.past)

    @property
    def steps(self) -> tuple[PartitionStep, ...]:
        """All that made the partition at the end."""
        steps = list(self.past)
        for by_hand, group in groupby(self.segments, lambda each: each.made_by is None):
            segments = list(group)
            if by_hand:
                nodes = np.concatenate([each.nodes for each in segments if isinstance(each, Edit)])
                steps.append(EditedByHand(len(segments), len(np.unique(nodes))))
            steps += [each.made_by for each in segments if each.made_by is not None]
        return tuple(steps)

    @cached_property
    def reserved_numbers(self) -> Int64s:
        """Not for a new community: they bring a name, a colour, a parent, or members that a filter hides."""
        edited = (each.hierarchy for each in self.segments if isinstance(each, Edit))
        nested = (each.numbers for each in (self.start_hierarchy, *edited) if each)
        chosen = np.unique(np.concatenate([np.array(self.styles.chosen, np.int64), *nested]))
        return (
            chosen
            if self.outside is None
            else np.union1d(chosen, np.flatnonzero(np.bincount(self.outside + 1)[1:]))
        )

    @cached_property
    def bounds(self) -> Int64s:
        """The position at which each segment starts, and the end."""
        return np.cumsum([0, *(segment.length for segment in self.segments)])

    @property
    def end(self) -> int:
        return int(self.bounds[-1])

    @cached_property
    def result(self) -> Int32s:
        """At the level on show."""
        return self.hierarchy.at_level(self.leaves, self.level)

    @cached_property
    def leaves(self) -> Int32s:
        return self.leaves_at(self.end)

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return self.hierarchy_at(self.end)

    @property
    def top(self) -> Int32s:
        """The coarsest level."""
        return self.hierarchy.at_level(self.leaves, 0)

    @property
    def runs(self) -> list[Run]:
        return [segment for segment in self.segments if isinstance(segment, Run)]

    @property
    def origin(self) -> Origin | None:
        """Of the last run."""
        return self.runs[-1].origin if self.runs else self.basis

    @property
    def method(self) -> Method | None:
        return None if self.origin is None else self.origin.method

    @property
    def method_name(self) -> str:
        return "" if self.origin is None else self.origin.method_name

    @property
    def edit_count(self) -> int:
        return len(self.segments) - len(self.runs)

    def has_same_course(self, other: History) -> bool:
        return self.start is other.start and (self.segments, self.level) == (other.segments, other.level)

    def locate(self, position: int) -> tuple[Run | Edit | None, int]:
        """The segment that led to a position, and the step within it. A history may open with a run."""
        index = max(int(np.searchsorted(self.bounds, position)) - 1, 0)
        if position == 0 and not (self.segments and isinstance(self.segments[0], Run)):
            return None, 0
        return self.segments[index], position - int(self.bounds[index])

    def moment_at(self, position: int) -> tuple[Run, Moment] | None:
        segment, step = self.locate(position)
        return (segment, segment.timeline.moment(step)) if isinstance(segment, Run) else None

    def hierarchy_at(self, position: int) -> Hierarchy:
        """A run knows of one level only, so it ends any hierarchy."""
        for segment in reversed(self.until(position).segments):
            if isinstance(segment, Run):
                return FLAT
            if segment.hierarchy is not None:
                return segment.hierarchy
        return self.start_hierarchy

    @cached_property
    def level_count(self) -> int:
        return self.hierarchy.level_count(self.leaves) if self.hierarchy else 1

    def shown_level(self, position: int) -> ShownLevel:
        count = self.until(position).level_count
        return ShownLevel(count - 1 if self.level is None else min(self.level, count - 1), count)

    def levels_at(self, position: int) -> list[Int32s]:
        """Coarsest first. Empty unless communities are nested."""
        levels = self.hierarchy_at(position).levels(self.leaves_at(position))
        return levels if len(levels) > 1 else []

    def membership_at(self, position: int) -> Int32s:
        """At the level on show."""
        return self.hierarchy_at(position).at_level(self.leaves_at(position), self.level)

    def leaves_at(self, position: int) -> Int32s:
        """At the finest level, which is what `start` and the edits hold."""
        segments = self.until(position).segments
        last_run = max((at for at, each in enumerate(segments) if isinstance(each, Run)), default=-1)
        membership = self.start.copy() if last_run < 0 else self.start
        for segment in segments[max(last_run, 0) :]:
            if isinstance(segment, Run):
                membership = segment.membership_at(segment.length)
            else:
                membership[segment.nodes] = segment.targets
        return membership

    def until(self, position: int) -> History:
        if position >= self.end:
            return self
        whole = int(np.searchsorted(self.bounds, position, "right")) - 1
        segments, rest = self.segments[:whole], position - int(self.bounds[whole])
        if rest and isinstance(cut := self.segments[whole], Run):
            segments += (replace(cut, length=rest),)
        return replace(self, segments=segments)

    def followed_by(self, segment: Run | Edit) -> History:
        return replace(self, segments=(*self.segments, segment))

    def sampled(self, count: int) -> Int64s:
        """About `count` positions, evenly spaced in time, and every edit and end of a level besides."""
        return np.union1d(self.time_axis.spread(count), self.stops("level"))

    def stops(self, unit: str) -> Int64s:
        """The positions at which a step of one "pass" or "level" can end. Every edit is a stop."""
        inner = [
            start + each[each < run.length]
            for run, start in self.runs_with_starts
            for each in [run.timeline.stops(unit)]
        ]
        return np.unique(np.concatenate([self.bounds, *inner]))

    @cached_property
    def stays(self) -> frozenset[int]:
        """The positions at which a node is visited and stays."""
        return frozenset(
            start + step
            for run, start in self.runs_with_starts
            for step in run.timeline.stays.tolist()
            if step <= run.length
        )

    @cached_property
    def passes(self) -> list[Pass]:
        """Those that were begun, with their starts and ends as positions."""
        return [
            each._replace(start=start + each.start, end=start + each.end)
            for run, start in self.runs_with_starts
            for each in run.timeline.passes
            if each.start < run.length
        ]

    @cached_property
    def pass_ending_at(self) -> dict[int, Pass]:
        """By position. A pass's own start and end are steps of its run."""
        return {
            start + each.end: each
            for run, start in self.runs_with_starts
            for each in reversed(run.timeline.passes)
            if 0 < each.end <= run.length
        }

    @cached_property
    def run_ends(self) -> frozenset[int]:
        """The positions at which a run is complete."""
        runs = self.runs_with_starts
        return frozenset(start + run.length for run, start in runs if run.length == len(run.timeline))

    @property
    def is_narrated(self) -> bool:
        """Whether its runs are short enough to be played move by move, with time to read."""
        return all(run.timeline.with_stays for run in self.runs)

    @cached_property
    def sections(self) -> list[Section]:
        sections, start = [], 0
        for is_edit, group in groupby(self.segments, lambda segment: isinstance(segment, Edit)):
            segments = list(group)
            if is_edit:
                title = "Edits" if segments[1:] else "Edit"
                sections.append(Section(title, start, start + len(segments), is_edit=True))
            for segment in segments:
                if isinstance(segment, Run):
                    sections += [
                        each._replace(start=start + each.start, end=start + min(each.end, segment.length))
                        for each in segment.timeline.sections
                        if each.start < segment.length
                    ]
                start += segment.length
        return sections

    @cached_property
    def runs_with_starts(self) -> list[tuple[Run, int]]:
        starts = zip(self.segments, self.bounds.tolist(), strict=False)
        return [(segment, start) for segment, start in starts if isinstance(segment, Run)]

    @cached_property
    def time_axis(self) -> TimeAxis:
        return TimeAxis(
            [
                RunSpan(each.timeline, each.length, each.origin.resumed) if isinstance(each, Run) else None
                for each in self.segments
            ]
        )
