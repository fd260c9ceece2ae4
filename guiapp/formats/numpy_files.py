"""Reading NumPy's .npy and .npz, and SciPy's sparse matrices in the latter. Nothing is ever unpickled."""

import io
import math
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray
lazy import scipy.sparse

from guiapp.formats import archive, limits
from guiapp.formats.arrays import Sparse, Variable, arrays_draft
from guiapp.formats.draft import Draft
from guiapp.formats.errors import FileProblem
from guiapp.formats.options import ReadOptions
from guiapp.formats.source import DAMAGE, Source
from guiapp.runtime.work import Job

_SPARSE_PARTS = (
    "shape",
    "format",
    "data",
    "indices",
    "indptr",
    "row",
    "col",
    "coords",
    "offsets",
    "_is_array",
)


def read(source: Source, options: ReadOptions) -> Job[Draft]:
    content = yield from source.content()
    variables: dict[str, Variable] = {}
    with _refusing_damage():
        if not content.startswith(b"PK"):
            variables[source.name] = _array(content)
        else:
            with zipfile.ZipFile(io.BytesIO(content)) as packed:
                archive.check_sizes(packed)
                for member in archive.files_in(packed.namelist()):
                    variables[member.removesuffix(".npy")] = _array(packed.read(member))
                    yield source.progress()
            _gather_sparse(variables)
    yield source.progress()
    return arrays_draft(variables, options, first_number=0)


def _array(content: bytes) -> NDArray[Any] | None:
    """A view of the content, so that a header cannot claim more memory than the file has."""
    stream = io.BytesIO(content)
    read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    with warnings.catch_warnings(action="ignore"):  # of a file from Python 2
        shape, is_fortran, dtype = read_header(stream)
    if dtype.kind not in "biufSU":
        return None
    values = np.frombuffer(content, dtype, math.prod(shape), stream.tell())
    return values.reshape(shape, order="F" if is_fortran else "C")


def _gather_sparse(variables: dict[str, Variable]) -> None:
    """SciPy saves a matrix as several arrays. Some collections put a name before each, as in `adj_data`."""
    for prefix in [name.removesuffix("shape") for name in variables if name.endswith("shape")]:
        if f"{prefix}data" in variables:
            parts = {
                part: variables.pop(prefix + part) for part in _SPARSE_PARTS if prefix + part in variables
            }
            is_real = all(each is not None for each in parts.values())
            variables[prefix.rstrip("_.") or "matrix"] = _sparse(parts) if is_real else None


def _sparse(parts: dict[str, Any]) -> Sparse:
    height, width = map(int, parts["shape"])
    limits.NODES.check(max(height, width))
    layout = (
        parts["format"].astype(str).item() if "format" in parts else "csr" if "indptr" in parts else "coo"
    )
    if layout == "coo":
        indices = (tuple(parts["coords"]) if "coords" in parts else (parts["row"], parts["col"]),)
    else:
        indices = tuple(parts[part] for part in (("offsets",) if layout == "dia" else ("indices", "indptr")))
    return Sparse.of(
        getattr(scipy.sparse, f"{layout}_array")((parts["data"], *indices), shape=(height, width))
    )


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except FileProblem:
        raise
    except (
        *DAMAGE,
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        OverflowError,
        RuntimeError,
        SyntaxError,
        TokenError,
    ) as error:
        raise FileProblem("The NumPy file is damaged or cut short. Save it again.") from error
