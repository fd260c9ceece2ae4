"""The subcommand that says what each community holds."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from guiapp.analysis.association import p_equation
from guiapp.analysis.node_measures import NODE_MEASURES
from guiapp.cli.commands import quality
from guiapp.cli.invocation import Invocation
from guiapp.graph.attributes import number_text
from guiapp.model.operations.attribute_kind import with_kinds
from guiapp.model.operations.describe import (
    Description,
    description_of,
    files_for,
    refuse_to_lose_data,
    write_description,
)
from guiapp.model.profiles.contrasts import CategoryContrast, Contrast
from guiapp.model.profiles.group import GroupProfile, Member, community_profile
from guiapp.model.profiles.sheet import group_sheet
from guiapp.model.profiles.ties import Link, largest
from guiapp.model.state import Snapshot
from guiapp.runtime.text import counted, format_q, one_line, percent

_MOST_NODES, _MOST_TELLING, _LONGEST_NAME = 3, 4, 60
type _Rows = Iterator[tuple[str, str]]


def describe(invocation: Invocation, arguments: Namespace) -> None:
    output, table, terminal = arguments.output, arguments.table, invocation.terminal
    if output is not None and not arguments.force:
        refuse_to_lose_data(output, table, invocation.state.whole, invocation.inputs)
    kinds = dict.fromkeys(arguments.as_category, "category") | dict.fromkeys(arguments.as_number, "number")
    invocation.opened = replace(invocation.opened, state=with_kinds(invocation.state, kinds))
    snapshot = invocation.with_partition(arguments.partition)
    state, partition = snapshot.state, snapshot.partition
    found = invocation.run(description_of(snapshot, exact=arguments.exact))
    places = np.argsort(-found.communities["nodes"].to_numpy(), kind="stable")[: arguments.top or None]
    listed = found.communities.take(places).to_pylist()
    profiles = [invocation.run(community_profile(state, partition, each["community"])) for each in listed]

    terminal.note(*filter(None, [state.objective.why_undefined]))
    values, rows = quality(invocation, snapshot)
    rows = {"Partition": state.history.name, **rows}
    values |= {
        "partition": state.history.name,
        "profiles": [row | _as_json(each, snapshot) for row, each in zip(listed, profiles, strict=True)],
        "attributes": [
            each | {"missing": found.missing[each["attribute"]]} for each in found.attributes.to_pylist()
        ],
        "estimates": found.estimates,
        "outputs": [],
    }
    if output is not None:
        terminal.note(*invocation.run(write_description(found, state.graph, output, table)))
        values["outputs"] = written = list(dict.fromkeys(map(str, files_for(output, table).values())))
        rows["Written"] = ", ".join(written)
    invocation.report(values, rows)
    terminal.section("Attributes, by how well they go with the communities", _attribute_rows(found))
    terminal.section("Central nodes", _central_rows(found, snapshot))
    for each, profile in zip(listed, profiles, strict=True):
        summary = group_sheet(profile, snapshot.styles, state.network).summary.replace(" · ", ", ")
        terminal.section(f"{_name(each['name'])}: {summary}", _profile_rows(profile, snapshot), always=True)
    if rest := len(found.communities) - len(listed):
        size = counted(state.graph.node_count - sum(each.size for each in profiles), "node")
        more = counted(rest, "more community", "more communities")
        terminal.section(f"And {more}, with {size}. --top 0 lists them all.", (), always=True)


def _attribute_rows(found: Description) -> _Rows:
    for each in found.attributes.to_pylist():
        effect = "AMI" if each["kind"] == "category" else "H/(n - 1)"
        text = f"{effect} = {format_q(each['effect'], 3)}, {p_equation(each['p_value'])}"
        if missing := found.missing[each["attribute"]]:
            text += f", {counted(missing, 'node')} without a value left out"
        yield _name(each["attribute"]), text


def _central_rows(found: Description, snapshot: Snapshot) -> _Rows:
    for name in ("pagerank", "betweenness"):
        measure, values = NODE_MEASURES[name], found.nodes[name].to_numpy()
        title = measure.heading(snapshot.state.network) if name in found.estimates else measure.title
        if nodes := largest(values, _MOST_NODES):
            label = snapshot.state.graph.label
            yield title, "; ".join(f"{_name(label(node))} ({measure.spell(values[node])})" for node in nodes)
        if name in found.estimates:
            yield "", f"from {found.estimates[name]}; --exact uses them all"
    if snapshot.state.network.signed:
        yield "", "negative edges are left out"


def _profile_rows(profile: GroupProfile, snapshot: Snapshot) -> _Rows:
    for leaders in profile.leaders:
        title = f"Leading, {_name(leaders.mode)}" if leaders.mode else "Leading members"
        yield title, "; ".join(_name(each.label) for each in leaders.members)
    yield "Brokers", "; ".join(_name(each.label) for each in profile.brokers)
    for title, links in (("Closest", profile.closest), ("Most opposed", profile.opposed)):
        yield title, "; ".join(_name(snapshot.styles.name(each.community)) for each in links)
    for contrast in profile.telling[:_MOST_TELLING]:
        yield _name(contrast.name), _contrast_text(contrast)


def _contrast_text(contrast: Contrast) -> str:
    if isinstance(contrast, CategoryContrast):
        return "; ".join(
            f"{_name(each.value)} {percent(each.share)} ({percent(each.overall)} overall)"
            for each in contrast.shares
        )
    own, overall = (number_text(each.median) for each in (contrast.own, contrast.overall))
    return f"{'higher' if contrast.is_higher else 'lower'}, median {own} ({overall} overall)"


def _as_json(profile: GroupProfile, snapshot: Snapshot) -> dict[str, object]:
    def members(found: Iterable[Member]) -> list[dict[str, object]]:
        names = snapshot.state.graph.names
        return [{"node": str(names[each.node]), "label": each.label, "weight": each.weight} for each in found]

    def links(found: Iterable[Link]) -> list[dict[str, object]]:
        return [{"community": each.community, "weight": each.weight} for each in found]

    return {
        "leaders": members(each for leaders in profile.leaders for each in leaders.members),
        "brokers": members(profile.brokers),
        "closest": links(profile.closest),
        "opposed": links(profile.opposed),
        "telling": list(map(_contrast_json, profile.telling)),
    }


def _contrast_json(contrast: Contrast) -> dict[str, Any]:
    if isinstance(contrast, CategoryContrast):
        shares = [
            {"value": each.value, "share": each.share, "overall": each.overall} for each in contrast.shares
        ]
        return {"attribute": contrast.name, "shares": shares}
    return {"attribute": contrast.name, "median": contrast.own.median, "overall": contrast.overall.median}


def _name(text: str) -> str:
    return one_line(text, _LONGEST_NAME)
