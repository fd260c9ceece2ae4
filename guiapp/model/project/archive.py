"""The arrays and tables of a project, as members of its zip archive."""

import zipfile
from collections.abc import Iterator
from typing import IO, Any, get_args

import numpy as np
import pyarrow as pa
import pyarrow.ipc
from numpy.typing import NDArray

_BYTES_AT_A_TIME, _ROWS_AT_A_TIME = 1 << 22, 250_000
_ELEMENTS = {
    name: np.dtype(name).newbyteorder("<") for name in ("int32", "uint32", "int64", "float64", "bool")
}

type Member = NDArray[Any] | pa.Table


class Members:
    """Gathers what msgspec cannot put in JSON. An array that is met twice is stored once."""

    def __init__(self) -> None:
        self._named: dict[int, tuple[str, Member]] = {}

    def encode(self, value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray | pa.Table):
            raise TypeError(f"a project cannot hold a {type(value).__name__}")
        extension = value.dtype.name if isinstance(value, np.ndarray) else "arrow"
        return self._named.setdefault(id(value), (f"data/{len(self._named) + 1}.{extension}", value))[0]

    def write(self, archive: zipfile.ZipFile) -> Iterator[None]:
        for name, content in self._named.values():
            with archive.open(name, "w", force_zip64=content.nbytes >= 2**30) as member:
                yield from _write_in_parts(content, member)


def decode(archive: zipfile.ZipFile, kind: Any, name: object) -> Member:
    if not isinstance(name, str):
        raise TypeError("expected the name of a member")
    if kind is pa.Table:
        table = pyarrow.ipc.open_file(pa.py_buffer(archive.read(name))).read_all()
        table.validate(full=True)
        return table
    (element,) = get_args(get_args(kind)[-1])
    return np.frombuffer(archive.read(name), _ELEMENTS[name.rpartition(".")[2]]).astype(
        element, casting="unsafe"
    )


def _write_in_parts(content: Member, member: IO[bytes]) -> Iterator[None]:
    if isinstance(content, np.ndarray):
        data = np.ascontiguousarray(content, _ELEMENTS[content.dtype.name]).view(np.uint8).data
        for start in range(0, len(data), _BYTES_AT_A_TIME):
            member.write(data[start : start + _BYTES_AT_A_TIME])
            yield
        return
    with pyarrow.ipc.new_file(member, content.schema) as writer:
        for batch in content.to_batches(_ROWS_AT_A_TIME):
            writer.write_batch(batch)
            yield
