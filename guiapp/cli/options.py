"""From the common options to the way a file is read and scored."""

from argparse import Namespace
from dataclasses import fields

from guiapp.formats.options import ReadOptions
from guiapp.graph.filters import EdgeFilter, Filters
from guiapp.model.overrides import Overrides
from guiapp.runtime.errors import CoterieError


def read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(**{each.name: getattr(arguments, each.name) for each in fields(ReadOptions)})


def read_filters(arguments: Namespace) -> Filters:
    names = {name for name, _ in arguments.where}
    if len(names) > 1:
        raise CoterieError("--where can filter by one attribute, with as many values as you like.")
    return Filters(
        next(iter(names), None),
        tuple(sorted({value for _, value in arguments.where})),
        arguments.no_loops,
        arguments.min_weight,
        arguments.min_degree,
        arguments.core,
        arguments.largest_component,
        edges=EdgeFilter.of(arguments.edge_where, arguments.edge_range),
    )


def read_overrides(arguments: Namespace) -> Overrides:
    """Naming a weight column turns the weights on."""
    return Overrides(
        objective=arguments.objective,
        resolution=arguments.resolution,
        weighted=False if arguments.unweighted else True if arguments.weight else None,
        directed=arguments.directed or None,
        two_mode=arguments.two_mode,
        coupling=getattr(arguments, "coupling", None),
        seed=arguments.seed,
        effort=getattr(arguments, "effort", None),
        time_limit=getattr(arguments, "time_limit", None),
    )
