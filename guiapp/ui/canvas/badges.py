"""The badges that show what joining each nearby community would do to the score."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from guiapp.drawing.labels import paint_text
from guiapp.drawing.scene import Scene
from guiapp.drawing.score_text import brief_change
from guiapp.drawing.theme import Theme, font, qcolour
from guiapp.drawing.viewport import Viewport
from guiapp.model.move_gains import MoveGains
from guiapp.runtime.arrays import Float64s, Int64s

_HEIGHT, _GAP, _RIM_POINTS = 24, 5, 48
_ALL_UP_TO, _LINKED, _NEAREST = 9, 4, 4
_MEMBERS_SAMPLED, _MEMBERS_PLACED, _NODES_AVOIDED = 20_000, 1000, 300


def change_colour(theme: Theme, gain: float) -> int:
    """For a change of score that is turned so that higher is better."""
    return theme.muted if abs(gain) < 1e-14 else theme.gain if gain > 0 else theme.loss


def change_text(gains: MoveGains, community: int) -> str:
    return brief_change(gains.objective, gains.changes[community])


@dataclass(frozen=True)
class Badge:
    text: str
    box: QRectF


class Badges:
    """For one drag in one view. A badge keeps its place once it has one, and can itself be dropped on."""

    def __init__(
        self,
        gains: MoveGains,
        scene: Scene,
        viewport: Viewport,
        around: Int64s | None = None,
        *,
        asks: bool = False,
    ) -> None:
        """`around` are nodes that a run is visiting, whose badges stand by their neighbours."""
        self.gains, self.scene, self.viewport, self._around = gains, scene, viewport, around
        self._asks = asks
        self._outlines = {
            community: viewport.to_pixels(max(curves, key=len))
            for community, curves in scene.regions.outlines.items()
        }
        self._outlined = list(self._outlines)
        rims = [each[np.arange(_RIM_POINTS) * len(each) // _RIM_POINTS] for each in self._outlines.values()]
        self._rims = np.reshape(rims, (-1, _RIM_POINTS, 2)) @ np.array([1, 1j])
        self._placed: dict[int, Badge | None] = {}
        everyone = len(gains.move.origin.communities) <= _ALL_UP_TO
        self._always = gains.best(_ALL_UP_TO if everyone else _LINKED)
        if gains.home is not None:
            self._always.insert(0, gains.home)
        self.shown: dict[int, Badge] = {}
        self._new_change = change_text(gains, gains.new_community) if gains.is_defined else ""
        width = 150 + QFontMetricsF(font(13, bold=True)).horizontalAdvance(self._new_change)
        self.new_community_box = (
            QRectF(18, viewport.height - 54, width, 38) if gains.offers_new and around is None else QRectF()
        )

    def at(self, pointer: QPointF) -> int | None:
        return next(
            (community for community, badge in self.shown.items() if badge.box.contains(pointer)), None
        )

    def follow(self, pointer: QPointF, target: int | None) -> None:
        """Choose the badges to show: the target's, the linked communities' and the nearest regions'."""
        if not self.gains.is_defined:
            return
        gaps = np.abs(self._rims - complex(pointer.x(), pointer.y())).min(axis=1, initial=np.inf)
        nearest = [self._outlined[at] for at in np.argsort(gaps)[:_NEAREST].tolist()]
        aimed_at = [] if target is None or target == self.gains.new_community else [target]
        self.show([*aimed_at, *self._always, *nearest])

    def show(self, wanted: list[int]) -> None:
        """Where two badges would overlap, the earlier is shown."""
        self.shown = {}
        for community in dict.fromkeys(wanted):
            if community not in self._placed:
                self._placed[community] = self._place(community)
            badge = self._placed[community]
            if badge is not None and not any(
                badge.box.intersects(other.box) for other in self.shown.values()
            ):
                self.shown[community] = badge

    def paint(self, painter: QPainter, target: int | None) -> None:
        theme, styles, gains = self.scene.theme, self.scene.styles, self.gains
        for community, badge in self.shown.items():
            colour = change_colour(theme, 0 if self._asks else gains.gains[community])
            highlighted = community == target
            painter.setPen(QPen(qcolour(colour if highlighted else theme.border), 1))
            painter.setBrush(qcolour(colour if highlighted else theme.control, 1.0 if highlighted else 0.95))
            painter.drawRoundedRect(badge.box, _HEIGHT / 2, _HEIGHT / 2)
            painter.setPen(QPen(qcolour(theme.control), 1.2))
            painter.setBrush(
                qcolour(styles.own_colour(community) if highlighted else styles.colour(community))
            )
            painter.drawEllipse(QPointF(badge.box.left() + 13, badge.box.center().y()), 5, 5)
            box = badge.box.adjusted(23, 0, 0, 0)
            paint_text(
                painter,
                badge.text,
                box,
                font(12, bold=True),
                theme.canvas if highlighted else colour,
                align=0,
            )
        if not self.new_community_box.isNull():
            self._paint_new_community(painter, highlighted=target == gains.new_community)

    def _paint_new_community(self, painter: QPainter, *, highlighted: bool) -> None:
        theme, community, box = self.scene.theme, self.gains.new_community, self.new_community_box
        colour = self.scene.styles.own_colour(community)
        painter.setBrush(qcolour(theme.control, 0.95))
        painter.setPen(
            QPen(qcolour(colour), 2) if highlighted else QPen(qcolour(theme.edge), 1.2, Qt.PenStyle.DashLine)
        )
        painter.drawRoundedRect(box, 8, 8)
        inner = box.adjusted(13, 0, -13, 0)
        paint_text(
            painter, "+ New community", inner, font(13), theme.text if highlighted else theme.muted, align=0
        )
        change = change_colour(theme, self.gains.gains[community])
        paint_text(painter, self._new_change, inner, font(13, bold=True), change, align=1)

    @property
    def _home_text(self) -> str:
        if self._around is None or self._asks:
            return "here now"
        return "stays" if self.gains.home == self.gains.move.home else "was here"

    def _place(self, community: int) -> Badge | None:
        is_home = community == self.gains.home
        change = f"Δ{self.gains.objective.symbol} {'?' if self._asks else change_text(self.gains, community)}"
        text = self._home_text if is_home else change
        width = QFontMetricsF(font(12, bold=True)).horizontalAdvance(text) + 34
        taken = [self.new_community_box, *(badge.box for badge in self._placed.values() if badge)]
        fallback = None
        for centre, must_be_clear in self._spots(community, width):
            box = QRectF(centre[0] - width / 2, centre[1] - _HEIGHT / 2, width, _HEIGHT)
            if not self.viewport.rect.contains(box) or (
                must_be_clear and self._covers_another(box, community)
            ):
                continue
            if not any(box.intersects(other) for other in taken):
                return Badge(text, box)
            fallback = fallback or Badge(text, box)
        return fallback

    def _spots(self, community: int, width: float) -> Iterator[tuple[Float64s, bool]]:
        """Just outside the region, on the side away from the middle of the view; else among the members."""
        outline = self._outlines.get(community)
        if self._around is not None:
            yield from self._spots_by_neighbours(self._around, community, width)
        elif outline is not None:
            above = outline[outline[:, 1].argmin()] - (0, _HEIGHT / 2 + _GAP)
            below = outline[outline[:, 1].argmax()] + (0, _HEIGHT / 2 + _GAP)
            left = outline[outline[:, 0].argmin()] - (width / 2 + _GAP, 0)
            right = outline[outline[:, 0].argmax()] + (width / 2 + _GAP, 0)
            is_high = outline[:, 1].mean() < self.viewport.height / 2
            yield from (
                (spot, True) for spot in ((above, below) if is_high else (below, above)) + (left, right)
            )
        partition = self.scene.partition
        every = 1 + partition.size_of(community) // _MEMBERS_PLACED
        members = every * np.flatnonzero(partition.membership[::every] == community)
        if len(members) == 0:
            members = partition.members(community)
        if self._around is not None:
            members = np.setdiff1d(members, self._around, assume_unique=True)
        members = members[self.scene.present[members]]
        points = self.viewport.to_pixels(self.scene.positions[members])
        points = points[((points > 0) & (points < (self.viewport.width, self.viewport.height))).all(axis=1)]
        if len(points):
            central = points[np.square(points - np.median(points, axis=0)).sum(axis=1).argmin()]
            lift = float(self.scene.sizes.radii(self.viewport, members)[0]) if len(members) == 1 else 0.0
            for step in (-1, 1, -2, 2):
                yield central + np.array([0, step * (_HEIGHT + 2) + np.sign(step) * max(lift - 10, 0)]), False

    def _spots_by_neighbours(
        self, nodes: Int64s, community: int, width: float
    ) -> Iterator[tuple[Float64s, bool]]:
        """Beside the nearest neighbour in the community, in a direction that hides the fewest nodes."""
        scene, view, adjacency = self.scene, self.viewport, self.scene.graph.adjacency
        others = adjacency.neighbours[adjacency.slots_of(nodes[:_MEMBERS_SAMPLED])[0]]
        others = others[(scene.partition.membership[others] == community) & ~np.isin(others, nodes)]
        if len(others) == 0:
            return
        gaps = np.square(scene.positions[others] - scene.positions[nodes].mean(axis=0)).sum(axis=1)
        anchor = others[[gaps.argmin()]]
        clear = float(scene.sizes.radii(view, anchor)[0]) + _GAP
        angles = np.linspace(-np.pi / 2, 1.5 * np.pi, 8, endpoint=False)
        offsets = np.column_stack(
            [np.cos(angles) * (clear + width / 2), np.sin(angles) * (clear + _HEIGHT / 2 + 2)]
        )
        spots = view.to_pixels(scene.positions[anchor]) + np.concatenate([offsets, 1.7 * offsets])
        seen = np.append(nodes[:1], scene.sizes.ranking[:_NODES_AVOIDED])
        reach = scene.sizes.radii(view, seen)[:, None] + (width / 2, _HEIGHT / 2)
        hidden = (np.abs(spots[:, None] - view.to_pixels(scene.positions[seen])) < reach).all(axis=2)
        yield from (
            (spot, False) for spot in spots[np.argsort(hidden.sum(axis=1) + 9 * hidden[:, 0], kind="stable")]
        )

    def _covers_another(self, box: QRectF, community: int) -> bool:
        corners = box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight(), box.center()
        return any(
            self.scene.regions.at(self.viewport.to_layout(each)) not in (None, community) for each in corners
        )
