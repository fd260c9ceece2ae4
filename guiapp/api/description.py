"""What the communities hold, as tables."""

from collections.abc import Mapping
from dataclasses import replace

from guiapp.api.inputs import InputAdapter, Membership
from guiapp.api.progress import run
from guiapp.api.results import DescriptionResult, fields_of
from guiapp.api.sources import AnyGraph
from guiapp.model.operations.attribute_kind import with_kinds
from guiapp.model.operations.describe import description_of
from guiapp.model.operations.open import with_partition
from guiapp.model.overrides import Overrides


def describe(
    graph: AnyGraph,
    membership: Membership | None = None,
    *,
    exact: bool = False,
    attribute_kinds: Mapping[str, str] | None = None,
    resolution: float | None = None,
    seed: int | None = None,
    weighted: bool | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
    objective: str | None = None,
) -> DescriptionResult:
    """Three pyarrow tables: `nodes`, `communities` and `attributes`.

    Without a membership, they describe the graph's own communities, or else Louvain's. On a large graph,
    betweenness is an estimate unless `exact`. `attribute_kinds` says "category" or "number" by name.
    """
    given = InputAdapter(graph, two_mode, edge_attributes=False)
    overrides = Overrides(
        resolution=resolution,
        weighted=weighted,
        directed=directed,
        two_mode=two_mode,
        objective=objective,
        seed=seed,
    )
    snapshot = run(with_partition(given.snapshot(overrides, membership)))
    snapshot = replace(snapshot, state=with_kinds(snapshot.state, attribute_kinds or {}))
    found = run(description_of(snapshot, exact=exact))
    found = found if given.order is None else replace(found, nodes=found.nodes.take(given.order))
    return DescriptionResult(**fields_of(found), names=given.names)
