"""XML as a stream of elements, whatever their namespace. Nothing is expanded or fetched."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable
from xml.parsers import expat

from guiapp.formats import limits
from guiapp.formats.errors import FileProblem
from guiapp.formats.source import ENCODING_HINT, Source
from guiapp.formats.values import Kind
from guiapp.runtime.work import Job

Attributes = dict[str, str]
KINDS: dict[str, Kind] = {
    "string": "text",
    "boolean": "boolean",
    "int": "integer",
    "integer": "integer",
    "long": "integer",
    "float": "real",
    "double": "real",
}
"""The attribute types of GraphML and GEXF."""


def local_name(tag: str) -> str:
    return tag.rpartition(":")[2]


class XmlReader(ABC):
    """A subclass is told of each element's start and end. No tree is built.

    The parser calls them directly, since a call in between costs a tenth of the whole reading.
    """

    def __init__(self) -> None:
        self.open_tags = deque([""], limits.NESTING.most + 1)
        """Innermost first. `insert` fails when it is full, which limits the nesting."""
        self.pieces: list[str] = []
        """Of the text since a subclass last cleared them, if it asked to `keep_text`."""
        self.parser = parser = expat.ParserCreate(intern=None)
        parser.buffer_text = True
        parser.StartElementHandler = self.start
        parser.EndElementHandler = self.end
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity

    @abstractmethod
    def start(self, tag: str, attributes: Attributes) -> None:
        """Must insert the tag, without its prefix, at the front of `open_tags`."""

    @abstractmethod
    def end(self, _: str) -> None:
        """Must take the tag from `open_tags`."""

    def keep_text(self, is_kept: bool = True) -> None:
        self.parser.CharacterDataHandler = self.pieces.append if is_kept else None
        self.pieces.clear()

    def parse(self, source: Source, part: Iterable[bytes] | None = None) -> Job[None]:
        """Parse the file, or only some `part` that is inside it."""
        chunks: Iterable[bytes | str] = source.chunks() if part is None else part
        if part is None and source.encoding is not None:
            # The parser takes text as it comes, whatever the file declares.
            chunks = [block.text for block in (yield from source.blocks())]
        try:
            for index, chunk in enumerate(chunks):
                self.parser.Parse(chunk if index else chunk.lstrip(), False)
                if len(self.pieces) > 100 and all(piece.isspace() for piece in self.pieces):
                    self.pieces.clear()  # padding must not fill the memory
                yield source.streaming_progress()
            self.parser.Parse(b"", True)
        except expat.ExpatError as error:
            raise FileProblem(
                f"The XML is broken or cut short ({expat.ErrorString(error.code)}). Export the file again.",
                error.lineno,
            ) from error
        except FileProblem:
            raise
        except (LookupError, ValueError) as error:
            limits.NESTING.check(len(self.open_tags), self.parser.CurrentLineNumber)
            if len(self.open_tags) > 1:
                raise
            raise FileProblem(
                "The XML's encoding is not supported. Save it as UTF-8.", 1, ENCODING_HINT
            ) from error

    def _refuse_entity(self, *_: object) -> None:
        raise FileProblem(
            "The XML uses entities of its own, which are not expanded. Remove them.",
            self.parser.CurrentLineNumber,
        )
