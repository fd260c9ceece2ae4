"""An edge element's own dictionary of XML attributes as its record, which spares a copy for each edge."""

from guiapp.formats.records import SOURCE, TARGET


class EdgeKeys:
    """Keeps the edges' values apart from the XML attributes, since a value too may be called `source`."""

    def __init__(self, *read: str) -> None:
        """Beside the ends, only these XML attributes are `read`. A value of the same name replaces one."""
        self._read = read
        self._columns = {"source": SOURCE, "target": TARGET} | {name: name for name in read}

    def key_in(self, domain: str, name: str) -> str:
        """Where a value goes in the record of a node or an edge. No XML name holds an equals sign."""
        return name if domain == "node" or name in self._read else f"={name}"

    def column(self, key: str) -> str | None:
        if key.startswith("="):
            return key[1:]
        return key if key.startswith("\0") else self._columns.get(key)
