"""A lesson in play, as a project keeps it. Undo does not touch it, since help once seen stays seen."""

import enum
import hashlib
from dataclasses import dataclass, field

_MOST_COLOUR_NUMBERS = 100_000


class Help(enum.StrEnum):
    HINT = "a hint"
    SUGGESTION = "a suggested move"
    SOLUTION = "the solution"
    SEARCH = "a method’s search"
    PARTITION = "a partition from elsewhere"
    EARLIER_TRY = "corrections from an earlier try"


@dataclass(frozen=True)
class LessonSource:
    """All that is needed to set the lesson again without its file."""

    file_name: str
    text: str
    graph_files: dict[str, bytes] = field(default_factory=dict)
    is_built_in: bool = False

    @property
    def key(self) -> str:
        """Under which progress is remembered. Renaming a teacher's file does not change it."""
        if self.is_built_in:
            return self.file_name
        return hashlib.sha256(" ".join(self.text.split()).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Win:
    moves: int
    helps: tuple[Help, ...]
    """Those that came before it."""
    colouring: tuple[int, ...]


@dataclass(frozen=True)
class LessonRecord:
    source: LessonSource
    stage: int = 0
    helps: tuple[Help, ...] = ()
    win: Win | None = None
    student: str = ""
    answer: str = ""
    predictions: tuple[bool, ...] = ()
    """In playing Louvain: whether each visit so far was predicted rightly."""
    beat: tuple[int, int] | None = None
    """In playing Louvain: the position and the phase that the student has come to."""

    def fits(self, node_count: int) -> bool:
        """A project's record is checked before its colouring is used as indices."""
        colouring = (0,) * node_count if self.win is None else self.win.colouring
        return len(colouring) == node_count and all(0 <= each < _MOST_COLOUR_NUMBERS for each in colouring)

    @property
    def counted_helps(self) -> tuple[Help, ...]:
        return self.helps if self.win is None else self.win.helps

    @property
    def lasting_helps(self) -> tuple[Help, ...]:
        """Those that another try at the same stage starts with."""
        return tuple(dict.fromkeys((*self.helps, *[Help.EARLIER_TRY] * (False in self.predictions))))
