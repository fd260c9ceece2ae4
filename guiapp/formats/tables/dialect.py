"""How a text table is written: its separator and its comments."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from guiapp.formats.options import WHITE_SPACE, separator_of
from guiapp.formats.tables.headings import end_columns, id_columns, is_number

_LINES = 60
_ANY_COMMENT = r"^(?:[#%]|//)"
# Where names begin with a hash, a comment needs a space or a second mark after its own.
_SPACED_COMMENT = r"^(?:[#%](?:[\s#%]|$)|//\s)"
_FENCE = "```"
_WORD = re.compile(r'"[^"]*"|\{.*\}|\S+')


@dataclass(frozen=True)
class Dialect:
    separator: str
    comment: str
    """A pattern for lines that are skipped."""
    comments: list[str]
    """Those at the top."""
    header: list[str] | None
    """Column names that the last of those gives."""


def dialect_of(head: str, separator: str | None) -> Dialect:
    lines = [line for line in head.split("\n", 5000)[:5000] if line.strip()]
    if lines and (stated := re.fullmatch(r'"?sep=(.)"?[,;\s]*', lines[0])):  # Excel's own hint
        separator = separator or stated[1]
    # Lines that begin with a hash may be all that there is.
    plain = _without(lines, _ANY_COMMENT, _LINES) or _without(lines, _SPACED_COMMENT, _LINES)
    plain = _without(plain, _FENCE, _LINES)
    separator = _find_separator(plain) if separator is None else separator_of(separator)
    comment = _SPACED_COMMENT if _has_hashtags(lines, separator) else _ANY_COMMENT
    first = next((at for at, line in enumerate(lines) if not re.match(comment, line.lstrip())), len(lines))
    comments, header = lines[:first], None
    if 0 < first < len(lines):
        names, row = _cells(comments[-1].lstrip("#%/ \t"), separator), _cells(lines[first], separator)
        is_header = end_columns(names) or (len(names) > 1 and names[0] in ("index", *id_columns(names)))
        if len(names) == len(row) and is_header and not end_columns(row) and not id_columns(row):
            header = names
    return Dialect(separator, comment, comments, header)


def _without(lines: list[str], comment: str, most: int) -> list[str]:
    return list(islice((line for line in lines if not re.match(comment, line.lstrip())), most))


def _cells(line: str, separator: str) -> list[str]:
    if separator == WHITE_SPACE:
        return [word.strip('"') for word in _WORD.findall(line)]
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except csv.Error:
        return line.split(separator)


def _find_separator(lines: list[str]) -> str:
    if any(re.search(r"\s\{('.*)?\}\s*$", line) for line in lines[:1]):
        return WHITE_SPACE
    tables = {mark: [_cells(line, mark) for line in lines] for mark in "\t;,| "}
    words = tables.pop(WHITE_SPACE)
    # A quoted cell with a line break in it makes the lines below the header look ragged.
    has_broken_cells = any(line.count('"') % 2 for line in lines)
    for mark, rows in tables.items():
        if (has_broken_cells and end_columns(rows[0])) or (
            _is_divided(rows)
            and any(end_columns(row) for row in rows[:20])
            and not _is_aligned(mark, rows, words)
        ):
            return mark
    # A comma in the last field of `a b 0,5` is a decimal one.
    if words[1:] and all(len(row) > 1 and all(map(is_number, row)) for row in words[1:]):
        has_headings_with_spaces = tables["\t"][1:] == words[1:] and 1 < len(tables["\t"][0]) < len(words[0])
        return "\t" if has_headings_with_spaces else WHITE_SPACE
    if all(re.fullmatch(r"[^,;\t]+ [^,;\t]+ -?\d+(,\d+)?\s*", line) for line in lines[1:] or [""]):
        return WHITE_SPACE
    candidates = [
        mark
        for mark, rows in tables.items()
        if _is_divided(rows) and 2 * sum(len(row) > 1 for row in rows) >= len(rows)
    ]
    best = max(candidates, key=lambda mark: round(_regularity(tables[mark]), 1), default=WHITE_SPACE)
    # A first line that this mark leaves whole is no title if another divides it as it does all the rest.
    if best != WHITE_SPACE and len(tables[best][0]) == 1:
        best = next((mark for mark in candidates if _divides_all_alike(mark, tables[mark])), best)
    return WHITE_SPACE if best == WHITE_SPACE or _is_aligned(best, tables[best], words) else best


def _divides_all_alike(mark: str, rows: list[list[str]]) -> bool:
    is_decimal_mark = mark == "," and all(row[-1].isdecimal() for row in rows[1:])
    return _regularity(rows) == 1 and not is_decimal_mark


def _is_divided(rows: list[list[str]]) -> bool:
    """Whether most rows have several cells, counting from the first that has, since titles do not."""
    divided = [len(row) > 1 for row in rows]
    return any(divided) and sum(divided) >= 0.6 * (len(divided) - divided.index(True))


def _is_aligned(mark: str, rows: list[list[str]], words: list[list[str]]) -> bool:
    """Whether tabs only line up the columns, in varying number or mixed with spaces."""
    return mark == "\t" and _regularity(words) == 1 > _regularity(rows) and len(words[0]) > 1


def _regularity(rows: list[list[str]]) -> float:
    return max(Counter(map(len, rows)).values()) / len(rows)


def _has_hashtags(lines: list[str], separator: str) -> bool:
    """Whether lines such as `#art,#music` are rows, rather than comments or rows put out of use."""
    if not any(map(re.compile(r"\s*[#%][^\s#%]").match, lines)):
        return False
    rows = [_cells(line, separator) for line in _without(lines, _SPACED_COMMENT, 1000)]
    if any(re.match(r"#[^\s#]", cell) and cell.upper() != "#N/A" for row in rows for cell in row[1:2]):
        return True
    plain = [at for at, row in enumerate(rows) if not row[0].startswith(("#", "%"))]
    if not plain:
        return True
    names = {cell for at in plain for cell in rows[at]}
    tags = [row for row in rows[plain[0] :] if row[0].startswith(("#", "%"))]
    # Titles and Markdown's fences have one cell.
    widths = Counter(len(rows[at]) for at in reversed(plain) if len(rows[at]) > 1)
    width = max(widths, key=widths.__getitem__, default=1)
    return (
        separator != WHITE_SPACE
        and bool(tags)
        and all(len(row) == width and row[0][1:] not in names for row in tags)
    )
