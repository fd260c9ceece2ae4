"""JSON, decoded an element at a time, so that a large file neither holds the GIL nor outlasts a cancel."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from guiapp.formats import limits
from guiapp.formats.errors import FileProblem
from guiapp.formats.records import Record, Records
from guiapp.formats.source import Source
from guiapp.formats.values import Kind
from guiapp.runtime.work import Job, Progress

Place = tuple[str, ...]
"""The keys that lead to a value."""
Visit = Callable[[Place, int | None, Any, int], None]
_SPACE = re.compile(r"\s*")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]')
_WALKED_DEPTH = 4
_KINDS: dict[type, Kind] = {int: "integer", float: "real", bool: "boolean"}


def walk_json(source: Source, visit: Visit, *, in_fragments: bool = False) -> Job[None]:
    """Call `visit(place, index, value, line)` for each element of a list, and each value outside any list.

    The index is None for the latter. Values in a row at the top, as in JSON Lines, count as a list.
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


def json_record(fields: dict[str, Any], records: Records) -> Record:
    """Some values as text, whose types are noted in `records`."""
    record = {}
    for key, value in fields.items():
        if value is not None:
            key = (key if key.isascii() else json_text(key)).lstrip("\0")
            record[key] = json_text(value)
            kind = _KINDS.get(type(value), "text")
            if (before := records.kinds.setdefault(key, kind)) != kind:
                records.kinds[key] = "real" if {before, kind} == {"integer", "real"} else "text"
    return record


def json_text(value: Any) -> str:
    if type(value) is int or type(value) is float:
        return repr(value)
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # JSON can spell half a character, which no other text can hold.
    return text if text.isascii() else text.encode(errors="replace").decode()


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
                self._visit(place, index, {**node, "id": key} if isinstance(node, dict) else key, self._line)
                yield from self._progress_now_and_then()
        elif len(place) < _WALKED_DEPTH and self._accept("{"):
            for key in self._keys():
                yield from self.value((*place, key))
        else:
            self._visit(place, None, self._decode(len(place)), self._line)
            yield from self._progress_now_and_then()

    def elements(self, place: Place, separator: str = ",", closing: str = "]") -> Job[None]:
        index = 0
        while self.peek() != closing:
            if index and separator:
                self._expect(separator)
            self._visit(place, index, self._decode(len(place) + 1), self._line)
            index += 1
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

    def _decode(self, depth: int) -> Any:
        self.peek()
        start = self.at
        self._line += self._text.count("\n", self._counted, start)
        self._counted = start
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
