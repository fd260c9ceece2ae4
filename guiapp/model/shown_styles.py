"""The names and colours along a timeline: what the user chose, with the default names and the grey tail."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from guiapp.drawing.appearance import Appearance
from guiapp.drawing.palette import Styles
from guiapp.graph.graph import Graph
from guiapp.graph.network import ScoredNetwork
from guiapp.model.default_names import DefaultNames
from guiapp.model.history import History
lazy from guiapp.model.grey_tail import end_of_last_run, tail_of


@dataclass(frozen=True, eq=False)
class ShownStyles:
    graph: Graph
    network: ScoredNetwork
    history: History
    appearance: Appearance
    _latest: dict[int, Styles] = field(default_factory=dict)

    @cached_property
    def at_end(self) -> Styles:
        return replace(self._edited, namer=self._default_names(self.history.end))

    def at(self, position: int) -> Styles:
        """In the middle of a run no community is grey, since which will end up small is yet to be seen."""
        if position == self.history.end:
            return self.at_end
        if (styles := self._latest.get(position)) is None:
            styles = replace(
                self._numbered if position < end_of_last_run(self.history) else self._edited,
                hierarchy=self.history.hierarchy_at(position),
                namer=self._default_names(position),
            )
            # A worker prepares the next position's while the window still shows the last one's.
            for older in list(self._latest)[:-2]:
                self._latest.pop(older, None)
            self._latest[position] = styles
        return styles

    def _default_names(self, position: int) -> DefaultNames:
        in_colour = self.appearance.colour_by == "community"
        return DefaultNames(self.graph, self.network, self.history, position, in_colour=in_colour)

    @cached_property
    def _edited(self) -> Styles:
        return replace(self._numbered, tail=tail_of(self.history), hierarchy=self.history.hierarchy)

    @cached_property
    def _numbered(self) -> Styles:
        return replace(self.history.styles, palette=self.appearance.palette)
