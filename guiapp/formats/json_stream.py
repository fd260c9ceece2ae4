"""JSON, decoded a stretch at a time, so that a large file neither holds the GIL nor outlasts a cancel."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

import msgspec
import numpy as np

from guiapp.formats import limits
from guiapp.formats.errors import FileProblem
from guiapp.formats.source import Source
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.work import Job, Progress

Place = tuple[str, ...]
"""The keys that lead to a value."""
Visit = Callable[[Place, int | None, list[Any], list[int]], None]
_SPACE = re.compile(r"\s*")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]')
_WALKED_DEPTH = 4
_LONGEST_STRETCH, _FIRST_ELEMENTS = 100_000, 20
_MARKS = bytes(byte in b'"[]{},' for byte in range(256))
_DEEPER = np.array([(byte in b"[{") - (byte in b"]}") for byte in range(256)], np.int8)


def walk_json(source: Source, visit: Visit, *, in_fragments: bool = False) -> Job[None]:
    """Call `visit(place, index, values, lines)` for the elements of a list, some at a time from that index.

    A value outside any list comes alone, with an index of None.
    Values in a row at the top, as in JSON Lines, count as a list.
    With `in_fragments`, the file is a list of objects, which are walked as if they were one.
    """
    text = yield from source.text()
    walker = _Walker(source, text, visit)
    try:
        if in_fragments:
            yield from walker.fragments()
        elif re.match(r"\s*\{.*\}[ \t]*\n\s*\{", text[:100_000]):
            yield from walker.elements((), separator="", closing="")
        else:
            yield from walker.value(())
        if walker.peek():
            raise json.JSONDecodeError("Extra data", text, walker.at)
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        raise FileProblem(
            f"The JSON is broken or cut short ({problem}). Export it again.", error.lineno
        ) from error


class _Walker:
    def __init__(self, source: Source, text: str, visit: Visit) -> None:
        self.at = self._counted = self._steps = 0
        self._source, self._text, self._visit = source, text, visit
        self._line = 1
        self._decoder = json.JSONDecoder(strict=False)

    def peek(self) -> str:
        mark = self._text[self.at : self.at + 1]
        if mark.isspace() and (space := _SPACE.match(self._text, self.at)):
            self.at = space.end()
            return self._text[self.at : self.at + 1]
        return mark

    def value(self, place: Place) -> Job[None]:
        if self._accept("["):
            yield from self.elements(place)
        elif place[-1:] == ("nodes",) and self._accept("{"):
            # Nodes may be an object with their ids as its keys.
            for index, key in enumerate(self._keys()):
                node = self._decode(len(place) + 1)
                self._visit(
                    place, index, [{**node, "id": key} if isinstance(node, dict) else key], [self._line]
                )
                yield from self._progress_now_and_then()
        elif len(place) < _WALKED_DEPTH and self._accept("{"):
            for key in self._keys():
                yield from self.value((*place, key))
        else:
            self._visit(place, None, [self._decode(len(place))], [self._line])
            yield from self._progress_now_and_then()

    def elements(self, place: Place, separator: str = ",", closing: str = "]") -> Job[None]:
        index, start, singly_until = 0, self.at, 0
        while self.peek() != closing:
            if index and separator:
                self._expect(separator)
            found = None
            if separator and index >= _FIRST_ELEMENTS and self.at >= singly_until:
                # Looking ahead in proportion keeps a file of many short lists quick.
                singly_until = self.at + min(4 * (self.at - start), _LONGEST_STRETCH)
                found = self._decode_several(singly_until, len(place) + 1)
            if found:
                singly_until = 0
                yield self._progress()
            values, lines = found or ([self._decode(len(place) + 1)], [self._line])
            self._visit(place, index, values, lines)
            index += len(values)
            if index % 5000 == 0:
                yield self._progress()
        self.at += len(closing)

    def fragments(self) -> Job[None]:
        self._expect("[")
        yield from self.value(())
        while self._accept(","):
            yield from self.value(())
        self._expect("]")

    def _keys(self) -> Iterator[str]:
        first = True
        while not self._accept("}"):
            if not first:
                self._expect(",")
            first = False
            if self.peek() != '"':
                raise json.JSONDecodeError("Expecting a name in double quotes", self._text, self.at)
            key = self._decode(0)
            self._expect(":")
            yield key

    def _decode_several(self, limit: int, depth: int) -> tuple[list[Any], list[int]] | None:
        """The elements that end before `limit`. None if one has a fault, which `_decode` will then name."""
        start = self._next_value()
        stretch = self._text[start:limit]
        ends = _element_ends(data := stretch.encode("ascii", "replace"), limits.NESTING.most - depth)
        if len(ends) == 0:
            return None
        try:
            values = self._decode_list(f"[{stretch[: ends[-1]]}]")
        except ValueError:
            return None
        if len(values) != len(ends):
            return None
        self.at = start + int(ends[-1])
        if "\n" not in stretch:
            return values, [self._line] * len(values)
        codes = np.frombuffer(data, np.uint8)
        filled = np.flatnonzero(codes > ord(" "))
        starts = filled[np.searchsorted(filled, np.append(0, ends[:-1] + 1))]
        return values, (self._line + np.searchsorted(np.flatnonzero(codes == ord("\n")), starts)).tolist()

    def _decode_list(self, text: str) -> Any:
        try:
            return msgspec.json.decode(text)
        except ValueError:  # msgspec is twice as quick, but refuses the NaN that Python writes
            return self._decoder.decode(text)

    def _next_value(self) -> int:
        self.peek()
        self._line += self._text.count("\n", self._counted, self.at)
        self._counted = self.at
        return self.at

    def _decode(self, depth: int) -> Any:
        start = self._next_value()
        try:
            value, self.at = self._decoder.raw_decode(self._text, start)
        except RecursionError:
            limits.NESTING.check(limits.NESTING.most + 1, self._line)
            raise
        except json.JSONDecodeError:
            raise
        except ValueError as error:
            raise json.JSONDecodeError("A number is too long", self._text, start) from error
        if self.at - start > limits.NESTING.most and self._brackets(start) + depth > limits.NESTING.most:
            for token in _STRING_OR_BRACKET.findall(self._text, start, self.at):
                depth += (token in "[{") - (token in "]}")
                limits.NESTING.check(depth, self._line)
        return value

    def _brackets(self, start: int) -> int:
        return sum(self._text.count(bracket, start, self.at) for bracket in "[{")

    def _accept(self, mark: str) -> bool:
        found = self.peek() == mark
        self.at += found
        return found

    def _expect(self, mark: str) -> None:
        if not self._accept(mark):
            raise json.JSONDecodeError(f"Expecting '{mark}'", self._text, self.at)

    def _progress_now_and_then(self) -> Job[None]:
        self._steps += 1
        if self._steps % 5000 == 0:
            yield self._progress()

    def _progress(self) -> Progress:
        return self._source.progress(self.at / len(self._text))


def _element_ends(data: bytes, deepest: int) -> Int64s:
    """Where a comma or the closing bracket follows each element of a list, up to any that nests too deep."""
    if b"\\" in data:
        data = data.replace(b"\\\\", b"__").replace(b'\\"', b"__")
    places = np.flatnonzero(np.frombuffer(data.translate(_MARKS), bool))
    marks = np.frombuffer(data, np.uint8).take(places)
    is_outside = ~np.logical_xor.accumulate(marks == ord('"'))
    depths = np.cumsum(_DEEPER.take(marks) * is_outside, dtype=np.int32)
    is_end = (depths < 0) | ((depths == 0) & is_outside & (marks == ord(",")))
    stops = np.flatnonzero((depths < 0) | (depths > deepest))
    return places[np.flatnonzero(is_end[: stops[0] + 1] if len(stops) else is_end)]
