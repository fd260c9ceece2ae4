"""Making a web page of a snapshot, or of what the canvas shows of it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from guiapp.drawing.close_view import zoomed_into
from guiapp.drawing.figure import FigureOptions, FigureSubject
from guiapp.drawing.heading import Heading
from guiapp.drawing.paper import Paper
from guiapp.drawing.sizes import Sizes
from guiapp.drawing.theme import LIGHT, Theme
from guiapp.graph.graph import Graph
from guiapp.graph.quotient import QuotientGraph
from guiapp.model.operations.lay_out import laid_out
from guiapp.model.state import Snapshot, State
from guiapp.pictures.collapsed_view import CollapsedView, collapse
from guiapp.pictures.figures import subject_of
from guiapp.pictures.subgraph_view import SubgraphView
from guiapp.pictures.web.disclosure import IDS, Disclosure, named, shown_attributes
from guiapp.pictures.web.packing import packed
from guiapp.pictures.web.page_legend import page_communities, page_key
from guiapp.pictures.web.page_map import page_map, slots_of
from guiapp.pictures.web.page_replay import can_replay, page_replay
from guiapp.pictures.web.zooms import Zooms
from guiapp.runtime.arrays import Float64s, Int64s
from guiapp.runtime.errors import CoterieError
from guiapp.runtime.files import replacing
from guiapp.runtime.text import counted, one_line
from guiapp.runtime.work import Job, Progress

type View = SubgraphView | CollapsedView | None
MOST_NODES, MOST_EDGES = 50_000, 400_000


@dataclass(frozen=True)
class PageOptions:
    attributes: tuple[str, ...] | None = None
    """All that the page may hold, with `IDS` for the ids. None for those that the picture shows."""
    replay: bool = True


class PageSubject(NamedTuple):
    figure: FigureSubject
    """With nothing in it that the page may not hold."""
    disclosure: Disclosure
    view: View
    notes: tuple[str, ...]
    """What the user should know about the page."""


class Page(NamedTuple):
    contents: bytes
    notes: tuple[str, ...]


def is_too_large(graph: Graph) -> bool:
    return graph.node_count > MOST_NODES or graph.edge_count > MOST_EDGES


def limit_in_words() -> str:
    return f"A web page holds up to {MOST_NODES:,} nodes and {MOST_EDGES:,} edges"


def shows_groups(state: State, view: View) -> bool:
    if isinstance(view, CollapsedView):
        return True
    return view is None and is_too_large(state.graph)


def page_subject(
    snapshot: Snapshot,
    theme: Theme = LIGHT,
    options: PageOptions | None = None,
    sizes: Sizes | None = None,
    view: View = None,
    firmness: Float64s | None = None,
) -> Job[PageSubject]:
    """The last three are as for `subject_of`."""
    if snapshot.state.graph.node_count == 0:
        raise CoterieError("The graph has no nodes, so there is nothing to put on a page.")
    placed = yield from laid_out(snapshot)
    state, positions, notes = placed.state, placed.positions, []
    assert positions is not None
    if sizes is None or snapshot.positions is None:
        sizes = Sizes.of(state.graph, positions)
    if view is None and is_too_large(state.graph):
        groups = QuotientGraph.of(state.network, placed.partition.membership, sizes.ranking)
        if is_too_large(groups.graph):
            raise CoterieError(f"{limit_in_words()}. Even the community graph has more, so filter the graph.")
        view = yield from collapse(groups, positions, sizes, is_named=True)
        notes.append(f"{limit_in_words()}, so this one shows the community graph.")
    elif view is not None and is_too_large(
        view.graph if isinstance(view, SubgraphView) else view.groups.graph
    ):
        raise CoterieError(f"{limit_in_words()}, and this view has more. Show the community graph instead.")

    ticked = (options or PageOptions()).attributes
    if ticked is None:
        ticked = tuple(shown_attributes(state, is_collapsed=isinstance(view, CollapsedView)))
    present = np.arange(state.graph.node_count)
    if view is not None:
        present = view.nodes if isinstance(view, SubgraphView) else np.sort(view.groups.leaders)
    disclosure = Disclosure.of(
        state, ticked, present, 1 + slots_of(state.graph.degrees.astype(float), positions)
    )
    if isinstance(view, SubgraphView):
        view = replace(view, graph=named(view.graph, disclosure.names.take(view.nodes)))
    figure = yield from subject_of(replace(placed, state=disclosure.state), theme, sizes, view, firmness)
    if isinstance(view, CollapsedView):
        # Its labels are communities' names, which stay when the nodes lose theirs.
        appearance = replace(figure.picture.appearance, label_count=state.appearance.label_count)
        figure = replace(figure, picture=replace(figure.picture, appearance=appearance))
    return PageSubject(
        replace(figure, notes=tuple(map(disclosure.note, figure.notes))), disclosure, view, (*notes,)
    )


def page_of(subject: Job[PageSubject], figure: FigureOptions, options: PageOptions) -> Job[Page]:
    drawn, disclosure, view, notes = yield from subject
    state, zooms = disclosure.state, Zooms.of(drawn.picture)
    close = zoomed_into(drawn.whole, drawn.picture, zooms.home)
    whole, picture = (
        replace(each, styles=each.styles.in_colour(close)) for each in (drawn.whole, drawn.picture)
    )
    drawn, zooms = replace(drawn, whole=whole, picture=picture), replace(zooms, scene=picture)

    slots = slots_of(picture.sizes.relative, picture.positions)
    slot_of_node = np.full(state.graph.node_count, -1)
    if isinstance(view, CollapsedView):
        nodes = _groups(view, drawn, np.argsort(slots))
    else:
        present = np.arange(len(slots)) if view is None else view.nodes
        slot_of_node[present] = slots
        nodes = _nodes(disclosure, present[np.argsort(slots)])

    def may_profile(attribute: str) -> bool:
        """A profile would tell of the members that a view hides."""
        return disclosure.may_profile(attribute) and not isinstance(view, SubgraphView)

    scope = "" if view is None else f"{drawn.objective.symbol} and all counts are for the whole graph"
    heading = Heading(
        whole.graph,
        whole.partition,
        drawn.objective,
        [*drawn.notes, scope],
        Paper.of(),
        figure.title,
        with_caption=True,
    )
    has_replay = options.replay and view is None and can_replay(state)
    description = heading.description if figure.caption else ""
    headline, _, caption = description.partition(" · ")
    data = {
        "title": heading.title,
        "headline": headline,
        "caption": caption,
        "frame": [zooms.home.width, zooms.home.height],
        "map": (yield from page_map(zooms, slots)),
        "nodes": nodes,
        "communities": (yield from page_communities(state, drawn, zooms, slot_of_node, may_profile)),
        "hasLegend": figure.legend,
        "key": page_key(zooms) if figure.legend else [],
        "replay": (yield from page_replay(state, zooms)) if has_replay else None,
    }
    yield Progress("Packing the page")
    return Page(packed(data, whole.theme, heading.title or "Communities", description), notes)


def export_page(page: Job[Page], path: Path) -> Job[tuple[str, ...]]:
    contents, notes = yield from page
    yield Progress(f"Writing {path.name}")
    with replacing(path) as temporary:
        temporary.write_bytes(contents)
    return notes


def _nodes(disclosure: Disclosure, nodes: Int64s) -> dict[str, Any]:
    return {
        "names": [one_line(each, 300) for each in disclosure.names.take(nodes).to_pylist()],
        "searchable": bool(disclosure.is_named[nodes].any()),
        "fields": [
            _field("Id" if name == IDS else name, texts.take(nodes))
            for name, texts in disclosure.fields.items()
        ],
    }


def _groups(view: CollapsedView, drawn: FigureSubject, order: Int64s) -> dict[str, Any]:
    members = pa.array([counted(each, "node") for each in view.groups.counts[order].tolist()])
    names = [one_line(drawn.picture.label(each), 300) for each in order.tolist()]
    return {"names": names, "searchable": True, "fields": [_field("Members", members)]}


def _field(title: str, texts: pa.Array) -> dict[str, Any]:
    """Only the values that these nodes have."""
    coded = texts.dictionary_encode()
    return {
        "title": one_line(title, 300),
        "values": [one_line(each, 1000) for each in coded.dictionary.to_pylist()],
        "codes": coded.indices.fill_null(-1).to_pylist(),
    }
