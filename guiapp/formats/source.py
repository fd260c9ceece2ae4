"""A file's bytes and text, unpacked if need be."""

import bz2
import codecs
import copy
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import numpy as np
lazy from charset_normalizer import from_bytes

from guiapp.formats import archive, limits
from guiapp.formats.errors import FileProblem, listed, shown
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.work import Job, Progress

CHUNK = 1 << 20
"""So much is handled at a time, which keeps each hold on the GIL short."""
ENCODING_HINT = "Or name its encoding, as in --encoding gbk."
_HEAD = 1 << 18
_BREAK = re.compile(rb"[\s,;|<>]")
_PACKINGS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh[1-9]1AY&SY": bz2, b"\xfd7zXZ\x00": lzma}
_COMMENTS = re.compile(r"(?:\s+|(?:[#%]|//).*|/\*(?s:.*?)\*/)*+")
DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, UnicodeDecodeError)


class Block(NamedTuple):
    """Whole lines of text, ended by line feeds whatever the file uses."""

    text: str
    line: int


class Source:
    def __init__(self, path: Path, encoding: str | None = None, *, preferred: tuple[str, ...] = ()) -> None:
        """From an archive, a member with a `preferred` extension is taken first."""
        if path.exists() and not path.is_file():
            raise FileProblem("This is not an ordinary file. Choose a file that holds a graph.")
        limits.BYTES.check(path.stat().st_size)
        self.path = path
        self.name = re.sub(r"(?i)\.(gz|bz2|xz|zip)$", "", path.name)
        """The name of what is inside any packing."""
        self.notes: list[str] = []
        self.encoding = None if encoding is None else _text_codec(encoding)
        """The one that the user chose."""
        self.assumed_encoding: str | None = None
        """The one that was guessed, once some text has proved to be neither UTF-8 nor UTF-16."""
        self.node_table: Source | None = None
        """The one that an archive holds beside a table of edges."""
        self._member: str | None = None
        self._fraction = 0.0
        with path.open("rb") as file:
            zipped = file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")
        if zipped:
            with _refusing_damage(), zipfile.ZipFile(path) as packed:
                self._choose_member(packed, preferred)

    @cached_property
    def head(self) -> bytes:
        """The start of the content."""
        with self._opened() as (stream, _):
            return bytes(stream.read(_HEAD))

    @property
    def is_short(self) -> bool:
        return len(self.head) < _HEAD

    @property
    def is_workbook(self) -> bool:
        return self.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))

    @property
    def is_parquet(self) -> bool:
        return self.head.startswith(b"PAR1\x15")

    @cached_property
    def is_binary(self) -> bool:
        if self.is_workbook or self.is_parquet:
            return True
        is_wide = self.head.startswith((b"\xff\xfe", b"\xfe\xff")) or (self.encoding or "").startswith(
            ("utf-16", "utf-32")
        )
        return not is_wide and re.search(rb"[\x00-\x08]", self.head[:4096]) is not None

    @cached_property
    def opening(self) -> str:
        """The first lines after any comments, by which a format is known. Empty for a binary file."""
        if self.is_binary:
            return ""
        # XML names its own encoding, which is left to its parser. Its tags are ASCII.
        text = self.head.decode("ascii", "ignore") if self.head.startswith(b"<?xml") else self.head_text
        return _COMMENTS.sub("", text, count=1)

    @cached_property
    def head_text(self) -> str:
        """The first lines."""
        head = self.head if self.is_short else _at_a_break(self.head)
        # The head may end within a character, and `blocks` reports any other fault with its line.
        try:
            text = self._text_of(head, errors="replace").read().removeprefix("\ufeff")
        except UnicodeError:  # UTF-16 without its mark
            raise CoterieError(f"The text is not in {self.encoding}. Choose another encoding.") from None
        return text if self.is_short else text.rpartition("\n")[0] or text

    def progress(self, fraction: float | None = None) -> Progress:
        return Progress(f"Reading {self.path.name}", fraction)

    def streaming_progress(self) -> Progress:
        """How far `chunks` has come."""
        return self.progress(self._fraction)

    def chunks(self) -> Iterator[bytes]:
        size, unpacked, unbroken = self.path.stat().st_size, 0, 0
        with self._opened() as (stream, file):
            while chunk := stream.read(CHUNK):
                unpacked += len(chunk)
                self._fraction = min(1.0, file.tell() / max(size, 1))
                limits.BYTES.check(unpacked)
                limits.check_packing(unpacked, file.tell(), size)
                if not self.is_binary:
                    unbroken = 0 if _BREAK.search(chunk) else unbroken + len(chunk)
                    limits.WORD_BYTES.check(unbroken)
                yield chunk

    def content(
        self, lines: limits.Limit | None = None, line_bytes: limits.Limit = limits.LINE_BYTES
    ) -> Job[bytes]:
        """All the bytes. A large file is first measured against the limits without being kept.

        The limits on the number and the length of lines hold only if `lines` is given.
        """
        kept = io.BytesIO()
        size = line_count = line_length = 0
        for chunk in self.chunks():
            size += len(chunk)
            if size <= limits.SMALL_BYTES:
                kept.write(chunk)
            if lines is not None and not self.is_short:
                end = b"\n" if b"\n" in chunk else b"\r"
                count = int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord(end)))
                line_length += chunk.index(end) if count else len(chunk)
                line_bytes.check(line_length, line_count + 1)
                if count:
                    line_length = len(chunk) - chunk.rindex(end) - 1
                line_count += count
                lines.check(line_count)
            yield self.progress()
        if size > limits.SMALL_BYTES:
            kept.seek(0)
            for chunk in self.chunks():
                kept.write(chunk)
                yield self.progress()
        return kept.getvalue()

    def blocks(
        self, lines: limits.Limit | None = None, line_bytes: limits.Limit = limits.LINE_BYTES
    ) -> Job[list[Block]]:
        """All the text."""
        stream = self._text_of((yield from self.content(lines, line_bytes)))
        blocks: list[Block] = []
        line = 1
        while text := _next_lines(stream, line):
            if "\0" in text:
                line += text.count("\n", 0, text.index("\0"))
                raise FileProblem("The text is damaged: it holds binary data. Export the file again.", line)
            blocks.append(Block(text if blocks else text.removeprefix("\ufeff"), line))
            line += text.count("\n")
            yield self.progress()
        return blocks

    def text(self) -> Job[str]:
        whole = ""
        for block in (yield from self.blocks()):
            whole += block.text  # grows in place, whereas one join would hold the GIL throughout
            yield self.progress()
        return whole

    def _text_of(self, data: bytes, errors: str = "strict") -> io.TextIOWrapper:
        encoding = self.encoding or _likeliest_encoding(data)
        if self.encoding is None and encoding == "cp1252" and self.assumed_encoding is None:
            self.assumed_encoding = encoding
            self.notes.append(
                f"{self.name} is not UTF-8, so its encoding was assumed to be Windows-1252 (cp1252). "
                "If names look wrong, choose another encoding."
            )
        return io.TextIOWrapper(io.BytesIO(data), encoding, errors)

    @contextmanager
    def _opened(self) -> Iterator[tuple[Any, io.BufferedReader]]:
        with self.path.open("rb") as file, _refusing_damage(), ExitStack() as stack:
            stream: Any = file
            if self._member is not None:
                stream = stack.enter_context(stack.enter_context(zipfile.ZipFile(file)).open(self._member))
            for magic, packing in _PACKINGS.items():
                if re.match(magic, stream.peek(10)):
                    stream = stack.enter_context(packing.open(stream))
                    break
            yield stream, file

    def _choose_member(self, packed: zipfile.ZipFile, preferred: tuple[str, ...]) -> None:
        archive.check_sizes(packed)
        if archive.is_document(packed.namelist()):
            return
        files = archive.files_in(packed.namelist())
        member = archive.graph_member(files, preferred)
        # Only a graph is looked for with `preferred`, and only one that is a table needs its nodes.
        nodes = (
            archive.node_member(files, member)
            if preferred and not member.lower().endswith(preferred)
            else None
        )
        if nodes is not None:
            self.node_table = copy.copy(self)
            self.node_table.notes = []
            self.node_table._enter(nodes)
        self._enter(member)
        if others := [name for name in files if name not in (member, nodes)]:
            self.notes.append(f"Read {self.name} from the archive and skipped {listed(others)}.")

    def _enter(self, member: str) -> None:
        self._member = member
        self.name = re.sub(r"(?i)\.(gz|bz2|xz)$", "", PurePath(member).name)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise FileProblem("The file is damaged or cut short. Download or export it again.") from error
    except RuntimeError as error:  # zipfile's answer to a password or an unknown method
        raise FileProblem("The archive is locked or packed in an unusual way. Unpack it first.") from error


def _at_a_break(data: bytes) -> bytes:
    """The start of some text, cut between characters: at a separator, and at an even length for UTF-16."""
    end = max(data.rfind(mark) for mark in b"\n\r ,")
    return data[: end + end % 2] if end > 0 else data


def _next_lines(stream: io.TextIOWrapper, line: int) -> str:
    try:
        return stream.read(CHUNK) + stream.readline()
    except UnicodeError as error:
        problem = (
            f"From about here the text is cut short or in another encoding than {stream.encoding}. "
            "Save all of it as UTF-8."
        )
        raise FileProblem(problem, line, ENCODING_HINT) from error


def _text_codec(encoding: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)  # which refuses such codecs as zip and base64
    except (LookupError, ValueError) as error:
        raise FileProblem(
            f"There is no encoding {shown(encoding)}. Some are utf-8, cp1252, cp1251, gbk and shift_jis."
        ) from error
    return codecs.lookup(encoding).name


def _likeliest_encoding(data: bytes) -> str:
    # Decoding holds the GIL, so the library sees only the first stretch that is not plain ASCII.
    start = next((at for at in range(0, len(data), _HEAD) if not data[at : at + _HEAD].isascii()), 0)
    stretch = data[start : start + 2 * _HEAD]
    # With no sample to judge, the first encoding that decodes wins. Names and numbers mislead the judging.
    match = from_bytes(
        stretch if start + len(stretch) == len(data) else _at_a_break(stretch),
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=0,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise FileProblem(
            "This is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.", None, ENCODING_HINT
        )
    return match.encoding
