"""Reading networkx's multiline adjacency list: a node and its degree, and then a line for each neighbour."""

import re
from functools import lru_cache

from guiapp.formats import limits
from guiapp.formats.draft import Draft
from guiapp.formats.errors import FileProblem, shown
from guiapp.formats.json_rows import json_record
from guiapp.formats.options import ReadOptions
from guiapp.formats.records import ID, SOURCE, TARGET, GraphRecords, Record
from guiapp.formats.source import Source
from guiapp.formats.values import python_dict
from guiapp.runtime.work import Job

_SEPARATORS = " \t,;|"
_NAME = rf"[^{{\n]+[{_SEPARATORS}]"
OPENING = rf"({_NAME}0\s*\n)*+{_NAME}\d+\s*\n{_NAME}\{{('.*)?\}}[ \t]*(\n|$)"
_NODE = re.compile(rf"(.+)[{_SEPARATORS}]([0-9]{{1,18}})")


def read(source: Source, options: ReadOptions) -> Job[Draft]:
    found = GraphRecords()

    @lru_cache(maxsize=10_000)
    def attributes(text: str) -> Record:
        return json_record({str(key): _plain(value) for key, value in python_dict(text).items()}, found.edges)

    node, awaited = "", 0
    blocks = yield from source.blocks(limits.NODE_AND_EDGE_LINES)
    for index, block in enumerate(blocks):
        for number, line in enumerate(map(str.strip, block.text.split("\n")), block.line):
            if number % 5000 == 0:
                yield source.progress(index / len(blocks))
            if not line or line.startswith("# ") or (line.startswith("#") and not node):
                continue
            if awaited == 0:
                if not (declared := _NODE.fullmatch(line)):
                    raise FileProblem(f"A node and its degree were expected, not {shown(line)}.", number)
                node, awaited = declared[1], int(declared[2])
                found.nodes.add({ID: node}, number)
                continue
            neighbour, brace, rest = line.partition("{")
            try:
                record = attributes(brace + rest)
            except ValueError as error:
                problem = f"A neighbour of {shown(node)} and its attributes were expected, not {shown(line)}."
                raise FileProblem(problem, number) from error
            found.edges.add({**record, SOURCE: node, TARGET: neighbour[:-1]}, number)
            awaited -= 1
    if awaited:
        raise FileProblem(f"The file ends among the neighbours of {shown(node)}. Export it again.")
    return found.draft(directed=None)


def _plain(value: object) -> object:
    return value if isinstance(value, str | int | float | None) else str(value)
