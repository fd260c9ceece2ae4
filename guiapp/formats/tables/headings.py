"""What column names mean."""

import re
from collections.abc import Sequence

from guiapp.formats.values import MISSING

_NUMBER = re.compile(r"[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?")
_NODE_WORDS = r"node|vertex|id|name|label|user|actor|person|key|index"
_ENDS = (
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("src", "dest"),
    ("src", "tgt"),
    ("src", "trg"),
    ("src", "target"),
    ("source", "destination"),
    ("source", "dest"),
    ("sender", "receiver"),
    ("sender", "recipient"),
    ("origin", "destination"),
    ("origin", "dest"),
    ("ego", "alter"),
    ("citing", "cited"),
    ("follower", "followee"),
    ("follower", "followed"),
    ("quelle", "ziel"),
    ("von", "nach"),
    ("source", "cible"),
    ("origen", "destino"),
)
# These name the ends only at the front of a table: further back they are dates and the like.
_LEADING_ENDS = (("start", "end"), ("head", "tail"), ("parent", "child"), ("u", "v"), ("i", "j"))
_ID_NAMES = ("id", "nodeid", "node", "vertexid", "vertex", "key", "nodename", "name", "label")
_OTHER_HEADINGS = re.compile(
    r"(weight|value|count|type|group|community|cluster|class|category|friend|person|author|user|actor|item|"
    r"movie|paper|gene|protein|student|member|character|company|country|city|page|word|event|club|team|"
    r"department|partition|module|modularityclass|membership|label|name|node|id)(s|id|name)?\d?"
)


def heads_row_numbers(cell: str) -> bool:
    """Whether a cell is what pandas and R write above their row numbers."""
    return bool(re.fullmatch(r"(?i)|unnamed: 0|index|row|edge[ _]?id|\.\.\.1", cell))


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_word(cell: str) -> bool:
    """Whether a cell is neither a number nor a missing one."""
    return not is_number(cell) and cell.lower() not in MISSING


def is_heading(cell: str) -> bool:
    """Whether a cell is one of the words that head columns and are seldom a node's name."""
    plain = _plain(cell)
    return plain in _ID_NAMES or bool(_OTHER_HEADINGS.fullmatch(plain))


def id_columns(names: Sequence[str]) -> list[str]:
    """The columns that may identify the nodes of a node table, the likeliest first."""
    return [name for wanted in _ID_NAMES for name in names if _plain(name) == wanted]


def end_columns(names: Sequence[str]) -> tuple[int, int] | None:
    """Which columns are called source and target, or the like."""
    plain = [_plain(name) for name in names[:100]]
    if found := _paired(plain, _ENDS):
        return found
    # node1 and node2, but not the first two of a series.
    for marks in ("123", "abc"):
        for index, name in enumerate(plain):
            stem, digit, tail = name.rpartition(marks[0])
            if not digit or not stem.isalpha() or not re.fullmatch(f"({_NODE_WORDS})?", tail):
                continue
            second, third = (stem + mark + tail for mark in marks[1:])
            is_word_of_its_own = marks[0] == "1" or re.search(r"[\W_][aA]$|[a-z]A$", names[index])
            if second in plain and third not in plain and (is_word_of_its_own or is_heading(stem)):
                return index, plain.index(second)
    return _paired(plain[:3], _LEADING_ENDS)


def _paired(plain: list[str], pairs: Sequence[tuple[str, str]]) -> tuple[int, int] | None:
    for source, target in pairs:
        affixed = re.compile(f"((?:{_NODE_WORDS})*){source}((?:{_NODE_WORDS})*)")
        found = [match for name in plain if source in name and (match := affixed.fullmatch(name))]
        for match in sorted(found, key=lambda match: (match[0] != source, "id" not in match[0])):
            if (partner := match[1] + target + match[2]) in plain:
                return plain.index(match[0]), plain.index(partner)
    return None


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name[:100].casefold())
