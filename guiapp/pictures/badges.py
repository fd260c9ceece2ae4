"""The badges that show what joining each nearby community would do to the score."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from guiapp.drawing.clear_spots import ClearSpots, spots_around
from guiapp.drawing.labels import paint_text
from guiapp.drawing.lettering import SPECKS, Lettering
from guiapp.drawing.scene import Scene
from guiapp.drawing.score_text import brief_change
from guiapp.drawing.theme import Theme, font, qcolour
from guiapp.drawing.viewport import Viewport
from guiapp.model.move_gains import MoveGains
from guiapp.quality.arithmetic import describe_option
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.runtime.text import one_line

_HEIGHT, _GAP, _RIM_POINTS, _LONGEST_NAME = 35, 5, 48, 24
_ALL_UP_TO, _LINKED, _NEAREST = 9, 4, 4
_MEMBERS_SAMPLED, _MEMBERS_PLACED = 20_000, 1000


def change_colour(theme: Theme, gain: float) -> int:
    """For a change of score that is turned so that higher is better."""
    return theme.muted if abs(gain) < 1e-14 else theme.gain if gain > 0 else theme.loss


def change_text(gains: MoveGains, community: int) -> str:
    return brief_change(gains.objective, gains.changes[community])


@dataclass(frozen=True)
class Badge:
    name: str
    text: str
    box: QRectF
    leader: QLineF | None
    """To the member that it stands by."""


class Badges:
    """For one drag in one view. A badge keeps its place once it has one, and can itself be dropped on."""

    def __init__(
        self,
        gains: MoveGains,
        scene: Scene,
        viewport: Viewport,
        lettering: Lettering,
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
        best = gains.best(_ALL_UP_TO if everyone else _LINKED)
        self._always = [each for each in best if everyone or gains.move.links[each]]
        if gains.home is not None:
            self._always.insert(0, gains.home)
        self.shown: dict[int, Badge] = {}
        self._new_change = change_text(gains, gains.new_community) if gains.is_defined else ""
        width = 150 + QFontMetricsF(font(13, bold=True)).horizontalAdvance(self._new_change)
        self.new_community_box = (
            QRectF(18, viewport.height - 54, width, 38) if gains.offers_new and around is None else QRectF()
        )
        self._spots = ClearSpots(scene, viewport, lettering, scene.dragged if around is None else around)
        self._spots.take(self.new_community_box)

    def keep_clear(self, box: QRectF) -> None:
        self._spots.take(box)

    def at(self, pointer: QPointF) -> int | None:
        return next(
            (community for community, badge in self.shown.items() if badge.box.contains(pointer)), None
        )

    def follow(self, pointer: QPointF, target: int | None) -> bool:
        """Choose the badges to show: the target's, the linked communities' and the nearest regions'.

        Among specks a place is slow to find, so each call adds one badge. Returns whether more are to come.
        """
        if not self.gains.is_defined:
            return False
        gaps = np.abs(self._rims - complex(pointer.x(), pointer.y())).min(axis=1, initial=np.inf)
        nearest = [self._outlined[at] for at in np.argsort(gaps)[:_NEAREST].tolist()]
        aimed_at = [] if target is None or target == self.gains.new_community else [target]
        wanted = dict.fromkeys([*aimed_at, *self._always, *nearest])
        unplaced = [each for each in wanted if each not in self._placed]
        later = unplaced[1:] if len(self.scene.positions) > SPECKS else []
        self.show([each for each in wanted if each not in later])
        return bool(later)

    def show(self, wanted: list[int]) -> None:
        """One that has no room is left out."""
        for community in wanted:
            if community not in self._placed:
                self._placed[community] = self._place(community)
        self.shown = {each: badge for each in wanted if (badge := self._placed[each]) is not None}

    def paint(self, painter: QPainter, target: int | None) -> None:
        theme, styles, gains = self.scene.theme, self.scene.styles, self.gains
        painter.setPen(QPen(qcolour(theme.text, 0.7), 1, Qt.PenStyle.DotLine))
        painter.drawLines([badge.leader for badge in self.shown.values() if badge.leader is not None])
        for community, badge in self.shown.items():
            colour = change_colour(theme, 0 if self._asks else gains.gains[community])
            highlighted = community == target
            painter.setPen(QPen(qcolour(colour if highlighted else theme.border), 1))
            painter.setBrush(qcolour(colour if highlighted else theme.control, 1.0 if highlighted else 0.95))
            painter.drawRoundedRect(badge.box, 8, 8)
            painter.setPen(QPen(qcolour(theme.control), 1.2))
            painter.setBrush(qcolour(styles.colour(community)))
            painter.drawEllipse(QPointF(badge.box.left() + 11, badge.box.center().y()), 5, 5)
            upper, lower = badge.box.adjusted(20, 2, 0, -18), badge.box.adjusted(20, 16, 0, -2)
            paint_text(
                painter, badge.name, upper, font(11), theme.canvas if highlighted else theme.text, align=0
            )
            paint_text(
                painter,
                badge.text,
                lower,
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
        scene, view = self.scene, self.viewport
        change = f"Δ{self.gains.objective.symbol} {change_text(self.gains, community)}"
        givens = (
            "" if self._around is None else describe_option(self.gains.objective, self.gains.move, community)
        )
        text = (givens or f"Δ{self.gains.objective.symbol} ?") if self._asks else change
        name = one_line(scene.styles.name(community), _LONGEST_NAME)
        if community == self.gains.home and not (self._asks and givens):
            text = self._home_text
        # As wide as any change, so that a question and its answer have the same badges.
        figures = QFontMetricsF(font(12, bold=True))
        widths = (
            QFontMetricsF(font(11)).horizontalAdvance(name),
            *map(
                figures.horizontalAdvance,
                (text, "ΔQ +0.0000", givens),
            ),
        )
        size = QSizeF(max(widths) + 27, _HEIGHT)
        outside = self._spots.clear(self._spots_outside(community, size.width()), size)
        box, leader = (
            next((each for each in outside if not self._covers_another(each, community)), None),
            None,
        )
        if box is None and len(anchor := self._anchor(community)):
            point, radius = (
                view.to_pixels(scene.positions[anchor])[0],
                float(scene.sizes.radii(view, anchor)[0]),
            )
            movers = scene.dragged if self._around is None else self._around
            away_from = view.to_pixels(scene.positions[movers[:1]]).sum(axis=0)
            box = next(self._spots.clear(spots_around(point, radius, size, away_from), size), None)
            leader = None if box is None else _leader(box, point, radius)
        if box is None:
            return None
        self._spots.take(box)
        return Badge(name, text, box, leader)

    def _spots_outside(self, community: int, width: float) -> Float64s:
        """For a drag: just outside the region, first on the side away from the middle of the view."""
        outline = self._outlines.get(community)
        if self._around is not None or outline is None:
            return np.zeros((0, 2))
        above = outline[outline[:, 1].argmin()] - (0, _HEIGHT / 2 + _GAP)
        below = outline[outline[:, 1].argmax()] + (0, _HEIGHT / 2 + _GAP)
        left = outline[outline[:, 0].argmin()] - (width / 2 + _GAP, 0)
        right = outline[outline[:, 0].argmax()] + (width / 2 + _GAP, 0)
        is_high = outline[:, 1].mean() < self.viewport.height / 2
        return np.array([*((above, below) if is_high else (below, above)), left, right])

    def _anchor(self, community: int) -> Int64s:
        """The member to stand by, if any: a visited node's nearest neighbour, else a central one."""
        scene, view, partition, around = self.scene, self.viewport, self.scene.partition, self._around
        if around is not None:
            adjacency = scene.graph.adjacency
            others = adjacency.neighbours[adjacency.slots_of(around[:_MEMBERS_SAMPLED])[0]].astype(np.int64)
            others = others[(partition.membership[others] == community) & ~np.isin(others, around)]
            if len(others):
                gaps = np.square(scene.positions[others] - scene.positions[around].mean(axis=0)).sum(axis=1)
                return np.array([others[gaps.argmin()]])
        every = 1 + partition.size_of(community) // _MEMBERS_PLACED
        members = every * np.flatnonzero(partition.membership[::every] == community)
        if len(members) == 0:
            members = partition.members(community)
        if around is not None:
            members = np.setdiff1d(members, around, assume_unique=True)
        members = members[scene.present[members]]
        points = view.to_pixels(scene.positions[members])
        in_view = ((points > 0) & (points < (view.width, view.height))).all(axis=1)
        if not in_view.any():
            return members[:0]
        gaps = np.square(points[in_view] - np.median(points[in_view], axis=0)).sum(axis=1)
        return members[in_view][[int(gaps.argmin())]]

    def _covers_another(self, box: QRectF, community: int) -> bool:
        corners = box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight(), box.center()
        return any(
            self.scene.regions.at(self.viewport.to_layout(each)) not in (None, community) for each in corners
        )


def _leader(box: QRectF, point: Float64s, radius: float) -> QLineF:
    start = np.clip(point, (box.left(), box.top()), (box.right(), box.bottom()))
    line = QLineF(QPointF(*start), QPointF(*point))
    line.setLength(line.length() - radius)
    return line
