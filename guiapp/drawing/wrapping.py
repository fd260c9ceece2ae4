"""Text on as many lines as it needs, since a figure cuts no name."""

from PySide6.QtGui import QFont, QTextLayout

from guiapp.runtime.text import one_line

_LONGEST = 1000


def wrapped(text: str, face: QFont, width: float) -> list[str]:
    """A word that is wider than a line is broken."""
    text = one_line(text, _LONGEST)
    layout, lines = QTextLayout(text, face), []
    option = layout.textOption()
    option.setWrapMode(option.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    layout.setTextOption(option)
    units = text.encode("utf-16-le", "replace")  # in which Qt counts
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(max(width, 1))
        start, end = 2 * line.textStart(), 2 * (line.textStart() + line.textLength())
        lines.append(units[start:end].decode("utf-16-le").rstrip())
    layout.endLayout()
    return lines or [""]
