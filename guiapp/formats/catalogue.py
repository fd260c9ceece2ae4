"""The readable formats, and how each is recognised."""

import re
from pathlib import PurePath
from typing import NamedTuple

from guiapp.formats.errors import FileProblem


class Format(NamedTuple):
    title: str
    module: str
    """Under `guiapp.formats`, with a function `read(source, options) -> Job[Draft]`."""
    extensions: tuple[str, ...]
    opening: str = ""
    """A pattern for the start of such a file, after any comments."""

    @property
    def is_table(self) -> bool:
        return self.module == "tables.reading"


TEXT_TABLE = Format(
    "Edge lists and tables", "tables.reading", (".csv", ".tsv", ".tab", ".edges", ".edgelist", ".ncol")
)
NEIGHBOURS = Format("Adjacency lists and SIF", "tables.reading", (".adjlist", ".sif"))
WORKBOOK = Format("Excel workbooks", "tables.reading", (".xlsx", ".xlsm"))
PARQUET = Format("Parquet", "tables.reading", (".parquet", ".pq"))
MATRIX_MARKET = Format("Matrix Market", "matrix_market", (".mtx", ".mm"))
PAJEK = Format("Pajek", "pajek", (".net", ".paj"), r"\*\s*(vertices|network|partition|vector|arcs|edges)\b")
FORMATS = (
    TEXT_TABLE,
    NEIGHBOURS,
    WORKBOOK,
    PARQUET,
    Format("GraphML", "graphml", (".graphml", ".graphmlz"), r"(?=<)(?s:.*?)<(\w+:)?graphml[\s>]"),
    Format("GEXF", "gexf", (".gexf",), r"(?=<)(?s:.*?)<(\w+:)?gexf[\s>]"),
    Format("GML", "gml", (".gml",), r'(\w+\s+("[^"]*"|[\d.]+)\s+)*graph\s*\['),
    PAJEK,
    Format("JSON", "json_graph", (".json", ".cyjs"), r'\{\s*["}]|\[\s*(\{|\[\s*["\d])'),
    MATRIX_MARKET,
    Format("DOT", "dot", (".dot", ".gv"), r'(strict\s+)?(di)?graph\b\s*("[^"]*"|[^\s{]+)?\s*\{'),
    Format("UCINET DL", "ucinet", (".dl",), r"dl[\s,]+(n|nr|nc|nm|format)\b\s*[=,\s]"),
)
# These would pass for edge lists and give another graph: their titles, extensions and openings.
_UNREAD = (
    ("GDF", ".gdf", r"nodedef>"),
    ("VNA", ".vna", r"\*(node|tie) data"),
    ("DIMACS", ".dimacs", r"(c\b.*\n+)*p +[a-z]+ +\d+ +\d+"),
    ("TGF", ".tgf", None),
    ("LGL", ".lgl", None),
    ("METIS", ".metis", None),
    ("XGMML", ".xgmml", r"<(?s:.{0,2000})XGMML"),
)
# These say little about what is inside.
VAGUE_EXTENSIONS = (".txt", ".dat", ".xml")
PACKED_EXTENSIONS = (".gz", ".bz2", ".xz", ".zip")
_COMMENTS = re.compile(r"(?:\s+|(?:[#%]|//).*|/\*(?s:.*?)\*/)*+")


def format_by_name(name: str) -> Format | None:
    extension = PurePath(name).suffix.lower()
    return next((each for each in FORMATS if extension in each.extensions), None)


def binary_format(head: bytes) -> Format | None:
    """The format of a file that is not text. None for one that may be."""
    if head.startswith(b"PK\x03\x04"):
        return WORKBOOK
    if head.startswith(b"PAR1\x15"):
        return PARQUET
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise FileProblem("This is an old or locked Excel file. Save it as .xlsx or CSV, with no password.")
    if head[257:262] == b"ustar" and b"\0" in head:
        raise FileProblem("This is a tar archive. Unpack it and open the graph that is inside.")
    if not head.startswith((b"\xff\xfe", b"\xfe\xff")) and re.search(rb"[\x00-\x08]", head[:4096]):
        raise FileProblem("This is a binary file, not a graph that Coterie reads. Export CSV or GraphML.")
    return None


def text_format(name: str, head: str) -> Format:
    """Content that is plainly one format outweighs the extension."""
    if re.match(r"(?i)\s*%+\s*MatrixMarket", head):
        return MATRIX_MARKET
    start = _COMMENTS.sub("", head, count=1)
    for candidate in FORMATS:
        if candidate.opening and re.match(candidate.opening, start, re.IGNORECASE):
            return candidate
    for title, extension, pattern in _UNREAD:
        if name.lower().endswith(extension) or (pattern and re.match(pattern, head[:5000], re.IGNORECASE)):
            raise FileProblem(f"This is {title}, which Coterie does not read. Export GraphML, GML or CSV.")
    if re.match(r"(?i)<(\?xml|!doctype|html)", start):
        raise FileProblem(
            "This is a web page or XML, but neither GraphML nor GEXF. If it was downloaded, get the raw file."
        )
    if head.startswith("version https://git-lfs"):
        raise FileProblem("This is a Git LFS pointer, not the file itself. Download the raw file.")
    named = format_by_name(name)
    # Plain edge lists are often called .net, and some programs call their text .xlsx.
    if named in (None, WORKBOOK) or (named is PAJEK and not re.search(r"(?m)^\s*\*", head)):
        return TEXT_TABLE
    assert named is not None
    return named
