"""A Parquet file as a grid, whose columns keep their types."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from guiapp.formats import limits
from guiapp.formats.errors import FileProblem
from guiapp.formats.source import Source
from guiapp.formats.tables.grid import SAMPLE_ROWS, Grid, typed_column
from guiapp.runtime.work import Job

_INDEX = "__index_level_"


def parquet_grid(source: Source, whole: bool = True) -> Job[Grid]:
    content = yield from source.content()
    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
        metadata = file.metadata
        limits.EDGES.check(metadata.num_rows)
        limits.COLUMNS.check(metadata.num_columns)
        limits.BYTES.check(
            sum(metadata.row_group(at).total_byte_size for at in range(metadata.num_row_groups))
        )
        # pandas puts an index without a name last. In its other formats that comes first, with no heading.
        names = sorted(file.schema_arrow.names, key=lambda name: not name.startswith(_INDEX))
        parts: list[list[pa.Array]] = []
        count = size = 0
        for batch in file.iter_batches(20_000 if whole else SAMPLE_ROWS, columns=names):
            batch.validate(full=True)
            parts.append([typed_column(column) for column in batch.columns])
            count, size = count + len(batch), size + batch.nbytes
            limits.BYTES.check(size)
            if not whole:
                break
            yield source.progress(count / max(metadata.num_rows, count, 1))
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise FileProblem("The Parquet file is damaged or cut short. Export it again.") from error
    columns = [pa.concat_arrays(chunks) for chunks in zip(*parts, strict=True)]
    if sum(name.startswith(_INDEX) for name in names) == 1:
        names[0] = ""
    return Grid(columns, np.arange(1, count + 1), header=names, whole=count == metadata.num_rows)
