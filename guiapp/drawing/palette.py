"""Community colours and names. A colour is a 0xRRGGBB number."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple, Protocol

import numpy as np

from guiapp.drawing.label_choices import LabelChoice
from guiapp.graph.hierarchy import FLAT, Hierarchy
from guiapp.runtime.arrays import Bools, Float64s, Integers, UInt32s
lazy from guiapp.drawing.colour_lists import colours_in
lazy from guiapp.drawing.shades import shades

PALETTE_SIZE, SAFE_COLOURS = 128, 6
TAIL_GREY = 0xA3A9B4
USUAL_PALETTE = "classic"


class _PaletteRange(NamedTuple):
    safe: tuple[int, ...]
    """The first colours, which colour-blind readers can tell apart."""
    lightness: tuple[float, float]
    chroma: tuple[float, float]


# The safe colours are Okabe and Ito's, and then from Paul Tol's vibrant, muted and light schemes, leaving out
# those that vanish on one of our themes. A few are shifted, to stay as far apart without red or green cones.
PALETTES = {
    "classic": _PaletteRange(
        (0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0xD55E00), (0.48, 0.8), (0.085, 0.18)
    ),
    "vivid": _PaletteRange(
        (0x0077BB, 0xEE7733, 0x00958C, 0xEE3377, 0x33BBEE, 0xCC3311), (0.48, 0.76), (0.13, 0.23)
    ),
    "muted": _PaletteRange(
        (0xCC6373, 0x41AEA6, 0xDDCC77, 0x882255, 0x88CCEE, 0x117733), (0.45, 0.76), (0.06, 0.12)
    ),
    "light": _PaletteRange(
        (0x77AADD, 0xF57F78, 0x51B499, 0xEEDD88, 0xFFB0C7, 0xA4A400), (0.68, 0.86), (0.07, 0.15)
    ),
}

_TO_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
_TO_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])


def oklab(colours: Integers) -> Float64s:
    """Coordinates in which distance is about perceived difference (Ottosson, 2020)."""
    channels = ((colours[:, None] >> np.array([16, 8, 0])) & 255) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    coordinates: Float64s = np.cbrt(linear @ _TO_CONES.T) @ _TO_OKLAB.T
    return coordinates


@cache
def palette(name: str = USUAL_PALETTE) -> UInt32s:
    """The safe colours, then always the one farthest from all before it. None is grey, pale or garish.

    In place of a name there may be a list of colours to begin with.
    """
    limits = PALETTES.get(name) or PALETTES[USUAL_PALETTE]._replace(safe=colours_in(name))
    safe, (darkest, lightest), (dullest, purest) = limits
    steps = np.arange(0, 256, 17)
    candidates = (steps[:, None, None] << 16 | steps[:, None] << 8 | steps).ravel()
    places = oklab(candidates)
    lightness, chroma = places[:, 0], np.hypot(places[:, 1], places[:, 2])
    usable = (lightness > darkest) & (lightness < lightest) & (chroma > dullest) & (chroma < purest)
    candidates, places = candidates[usable], places[usable]
    colours = list(safe)
    distances = np.square(places[:, None] - oklab(np.array(colours))).sum(axis=2).min(axis=1)
    while len(colours) < PALETTE_SIZE:
        farthest = int(distances.argmax())
        colours.append(int(candidates[farthest]))
        distances = np.minimum(distances, np.square(places - places[farthest]).sum(axis=1))
    return np.array(colours, np.uint32)


def blended(colours: UInt32s, other: int, shares: Float64s) -> UInt32s:
    """Each colour, part of the way to another."""
    channels = (
        ((colours >> at & 255) * (1 - shares) + (other >> at & 255) * shares, at) for at in (0, 8, 16)
    )
    return np.asarray(sum(np.rint(values).astype(np.uint32) << at for values, at in channels), np.uint32)


def is_light(colour: int) -> bool:
    """Whether dark text reads better than white on this colour."""
    return 0.299 * (colour >> 16) + 0.587 * (colour >> 8 & 255) + 0.114 * (colour & 255) > 140


class Namer(Protocol):
    def prepare(self) -> None: ...
    def name(self, community: int, colour: int | None) -> str | None: ...


@dataclass(frozen=True)
class Styles:
    """Names and colours by community number. Only those that someone chose are stored."""

    names: Mapping[int, str] = field(default_factory=dict)
    colours: Mapping[int, int] = field(default_factory=dict)
    namer: Namer | None = field(default=None, compare=False)
    """Gives the default names."""
    palette: str = field(default=USUAL_PALETTE, compare=False)
    palette_order: tuple[int, ...] = field(default=(), compare=False)
    """The palette's index for each community number. Empty if they take its colours in turn."""
    name_choices: Mapping[int, LabelChoice] = field(default_factory=dict)
    """For the names on the map."""
    tail: Bools | None = field(default=None, compare=False)
    """Which communities are grey, unless they have been given a name or a colour."""
    hierarchy: Hierarchy = field(default=FLAT, compare=False)

    @property
    def chosen_only(self) -> Styles:
        return replace(self, namer=None, palette=USUAL_PALETTE, tail=None, hierarchy=FLAT)

    @property
    def chosen(self) -> list[int]:
        """The communities that have a name or a colour of their own."""
        return sorted({*self.names, *self.colours, *self.name_choices})

    def prepare_names(self) -> None:
        """The first default name takes a pass over the nodes, which a worker can make for the window."""
        if self.namer is not None:
            self.namer.prepare()

    def name(self, community: int) -> str:
        return self._name(community, self.colour(community))

    def short_name(self, community: int) -> str:
        """For a narrow cell, beside a swatch."""
        return self._name(community, None)

    def _name(self, community: int, colour: int | None) -> str:
        given = self.names.get(community) or (self.namer and self.namer.name(community, colour))
        return given or f"Community {self.hierarchy.path(community)}"

    def colour(self, community: int) -> int:
        return TAIL_GREY if self.is_grey(community) else self.own_colour(community)

    def own_colour(self, community: int) -> int:
        """The one that it has when it is not grey."""
        if community < len(self.hierarchy.parents):
            return int(self._with_shades[community])
        return self.colours.get(community, int(self._colours_in_turn[community % len(self._colours_in_turn)]))

    def is_grey(self, community: int) -> bool:
        return community < len(self.greys) and bool(self.greys[community])

    @cached_property
    def greys(self) -> Bools:
        """By community, and perhaps fewer than there are."""
        greys = np.zeros(0, bool) if self.tail is None else self.tail.copy()
        shown = (each for each, choice in self.name_choices.items() if choice.is_wanted)
        greys[[each for each in (*self.names, *self.colours, *shown) if each < len(greys)]] = False
        for generation in self.hierarchy.generations[1:] if len(greys) >= len(self.hierarchy.parents) else ():
            greys[generation] &= greys[self.hierarchy.parents[generation]]
        return greys

    def in_colour(self, communities: Integers) -> Styles:
        """With these taken out of the grey tail."""
        communities = communities[communities < len(self.greys)]
        if not self.greys[communities].any():
            return self
        tail = self.greys.copy()
        tail[communities] = False
        return replace(self, tail=tail)

    @cached_property
    def _colours_in_turn(self) -> UInt32s:
        colours = palette(self.palette)
        is_reordered = self.palette_order and self.palette in PALETTES
        return colours[list(self.palette_order)] if is_reordered else colours

    @cached_property
    def _with_shades(self) -> UInt32s:
        """For each community that the hierarchy covers."""
        hierarchy = self.hierarchy
        table = np.resize(self._colours_in_turn, len(hierarchy.parents))
        for depth, generation in enumerate(hierarchy.generations):
            if depth:
                parents = table[hierarchy.parents[generation]]
                table[generation] = shades(parents, hierarchy.ranks[generation], depth)
            for community, colour in self.colours.items():
                if community < len(table):
                    table[community] = colour
        return table

    def colour_table(self, count: int) -> UInt32s:
        table = np.resize(self._colours_in_turn, count)
        table[: len(self._with_shades)] = self._with_shades[:count]
        table[np.flatnonzero(self.greys[:count])] = TAIL_GREY
        for community, colour in self.colours.items():
            if community < count:
                table[community] = colour
        return table

    def renamed(self, community: int, name: str) -> Styles:
        """An empty name restores the default."""
        others = {number: text for number, text in self.names.items() if number != community}
        return replace(self, names={**others, community: name} if name else others)

    def recoloured(self, community: int, colour: int) -> Styles:
        return replace(self, colours={**self.colours, community: colour})
