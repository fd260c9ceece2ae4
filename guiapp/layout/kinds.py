"""The layouts on offer."""

import enum


class LayoutKind(enum.StrEnum):
    FORCE_ATLAS_2 = "forceatlas2"
    LINLOG = "linlog"
    FRUCHTERMAN_REINGOLD = "fruchterman-reingold"
    GROUPED = "grouped"

    @property
    def label(self) -> str:
        """The name in menus and captions."""
        return _LABELS[self]


_LABELS = {
    LayoutKind.FORCE_ATLAS_2: "ForceAtlas2",
    LayoutKind.LINLOG: "LinLog",
    LayoutKind.FRUCHTERMAN_REINGOLD: "Fruchterman–Reingold",
    LayoutKind.GROUPED: "Group by community",
}
