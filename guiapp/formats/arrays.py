"""A graph from named arrays, such as the variables of a NumPy or MATLAB file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from guiapp.formats import limits
from guiapp.formats.draft import Draft, link_by_name
from guiapp.formats.errors import FileProblem, listed, shown
from guiapp.formats.matrix import matrix_draft
from guiapp.formats.options import ReadOptions
from guiapp.formats.values import TEXT, named, numerals, trimmed

_USUAL_NAMES = ("adjacency", "adjacency_matrix", "adj", "adj_matrix", "A", "Problem.A", "network", "W", "CIJ")
_EDGE_LIST_NAMES = ("edge_index", "edges", "edge_list", "edgelist")
_LABEL_NAMES = ("names", "name", "node_names", "labels", "label", "node_labels")


@dataclass(frozen=True, eq=False)
class Sparse:
    shape: tuple[int, int]
    rows: NDArray[Any]
    columns: NDArray[Any]
    values: NDArray[Any]

    @staticmethod
    def of(matrix: Any) -> Sparse:
        """From any of SciPy's sparse matrices. Raises `ValueError` if its indices are unsound."""
        limits.NODES.check(max(matrix.shape))
        limits.EDGES.check(matrix.nnz)
        if hasattr(matrix, "check_format"):
            matrix.check_format(full_check=True)
        cells = matrix.tocoo()
        cells.sum_duplicates()
        height, width = cells.shape
        return Sparse((height, width), cells.row, cells.col, cells.data)


Variable = NDArray[Any] | Sparse | None
"""None stands for one that is no array of numbers or text."""


def arrays_draft(variables: Mapping[str, Variable], options: ReadOptions, first_number: int) -> Draft:
    """The nodes are numbered from `first_number`, as the file's own language counts."""
    variables = {name: _squeezed(each) for name, each in variables.items()}
    name = _chosen(variables, options.sheet)
    matrix = variables[name]
    assert matrix is not None
    draft = array_draft(matrix, options, name, first_number)
    used = {name}
    if draft.reading.shape == "matrix" and len(draft.names) == matrix.shape[0]:
        used |= _describe_nodes(draft, variables)
    if skipped := [each for each in variables if each not in used]:
        draft.notes.insert(0, f"Read the variable {shown(name)} and skipped {listed(skipped, 12)}.")
    return draft


def array_draft(
    matrix: NDArray[Any] | Sparse, options: ReadOptions, name: str = "", first_number: int = 0
) -> Draft:
    edges = _as_edge_list(matrix, name, options)
    return _matrix(matrix, first_number) if edges is None else _edge_list(edges)


def _squeezed(variable: Variable) -> Variable:
    if isinstance(variable, np.ndarray) and variable.ndim > 1 and variable.size > 1:
        return variable.squeeze()
    return variable


def _holds_numbers(variable: Variable) -> bool:
    values = variable.values if isinstance(variable, Sparse) else variable
    return values is not None and values.dtype.kind in "biuf"


def _chosen(variables: Mapping[str, Variable], wanted: str | None) -> str:
    shapes = {
        name: each.shape for name, each in variables.items() if each is not None and _holds_numbers(each)
    }
    matrices = [name for name, shape in shapes.items() if len(shape) == 2 and min(shape) > 1]
    if stacks := [shape for shape in shapes.values() if len(shape) > 2 and not matrices]:
        size = " × ".join(map(str, stacks[0]))
        raise FileProblem(f"The array is a stack of matrices, {size}. Save one of them, or their mean.")
    if not matrices:
        has_objects = any(each is None for each in variables.values())
        aside = ", and objects are never unpickled" if has_objects else ""
        raise FileProblem(
            f"The file holds no matrix of real numbers{aside}. "
            "Save the adjacency matrix as a plain or a sparse array."
        )
    if wanted is not None:
        if name := named(matrices, wanted):
            return name
        raise FileProblem(f"There is no matrix {shown(wanted)}. The matrices are {listed(matrices, 12)}.")
    squares = [name for name in matrices if shapes[name][0] == shapes[name][1]]
    name = named(squares, *_USUAL_NAMES) or named(matrices, *_EDGE_LIST_NAMES)
    if name is None and not squares and len(matrices) > 1:
        raise FileProblem(
            f"None of the matrices is square, and several could be the graph: {listed(matrices, 12)}. "
            "Save that one alone.",
            hint="Or name it with --sheet.",
        )
    return name or (squares or matrices)[0]


def _as_edge_list(matrix: NDArray[Any] | Sparse, name: str, options: ReadOptions) -> NDArray[Any] | None:
    """Rows of two whole numbers and perhaps a weight, or two long rows as in PyTorch Geometric."""
    if isinstance(matrix, Sparse) or options.shape == "matrix":
        return None
    rows = matrix.T if len(matrix) == 2 < matrix.shape[1] else matrix
    ends = rows[:, :2]
    may_be = rows.shape[1] <= 3 and bool(((ends >= 0) & (ends < 2**53) & (ends == np.floor(ends))).all())
    if options.shape == "edges" and not may_be:
        raise FileProblem("A list of edges has two columns of whole numbers, and perhaps one of weights.")
    is_stated = options.shape == "edges" or named([name], *_EDGE_LIST_NAMES) is not None
    return rows if may_be and (is_stated or (len(rows) > rows.shape[1] and ends.max() > 1)) else None


def _edge_list(rows: NDArray[Any]) -> Draft:
    limits.EDGES.check(len(rows))
    sources, targets = (pa.array(end.astype(np.int64)).cast(TEXT) for end in rows.T[:2])
    columns = {"weight": pa.array(rows[:, 2].astype(np.float64))} if rows.shape[1] > 2 else {}
    draft = link_by_name(sources, targets, np.ones(len(rows), bool), columns, None)
    draft.notes.append(f"Read the array as a list of {len(rows):,} edges, and not as a two-mode matrix.")
    return draft


def _matrix(matrix: NDArray[Any] | Sparse, first_number: int) -> Draft:
    height, width = matrix.shape
    limits.NODES.check(height if height == width else height + width)
    if not isinstance(matrix, Sparse):
        is_filled = (matrix != 0) & ~np.isnan(matrix)
        limits.EDGES.check(int(np.count_nonzero(is_filled)))
        rows, columns = np.nonzero(is_filled)
        matrix = Sparse((height, width), rows, columns, matrix[rows, columns])
    weights = matrix.values.astype(np.float64)
    filled = np.flatnonzero((weights != 0) & ~np.isnan(weights))
    column_names = None if height == width else numerals(first_number, width)
    names = numerals(first_number, height)
    return matrix_draft(
        names, column_names, matrix.rows[filled], matrix.columns[filled], pa.array(weights[filled]), None
    )


def _describe_nodes(draft: Draft, variables: Mapping[str, Variable]) -> set[str]:
    """Each vector with a value for every node becomes an attribute. Returns their names."""
    for name, vector in variables.items():
        if isinstance(vector, np.ndarray) and vector.shape == (len(draft.names),):
            if vector.dtype.kind in "SU":
                texts = np.char.decode(vector, errors="replace") if vector.dtype.kind == "S" else vector
                draft.node_columns[name] = trimmed(pa.array(texts.tolist(), TEXT))
            elif vector.dtype.kind in "biuf":
                native = np.float64 if vector.dtype.kind == "f" else vector.dtype.newbyteorder("=")
                draft.node_columns[name] = pa.array(vector.astype(native), from_pandas=True)
    limits.ATTRIBUTES.check(len(draft.node_columns))
    used = set(draft.node_columns)
    if label := named(
        (name for name, each in draft.node_columns.items() if each.type == TEXT), *_LABEL_NAMES
    ):
        draft.node_columns["label"] = draft.node_columns.pop(label)
        if not draft.name_by_labels():  # then they are classes
            draft.node_columns[label] = draft.node_columns.pop("label")
    return used
