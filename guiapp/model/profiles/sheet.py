"""A profile in words: headed rows, ready for the window, a terminal or a page. All text is plain."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from guiapp.analysis.node_measures import NODE_MEASURES
from guiapp.drawing.palette import Styles
from guiapp.graph.attributes import number_text
from guiapp.graph.network import ScoredNetwork
from guiapp.model.phrases import node_called
from guiapp.model.profiles import picks
from guiapp.model.profiles.contrasts import CategoryContrast, Contrast, NumberContrast
from guiapp.model.profiles.group import GroupProfile, Member
from guiapp.model.profiles.node import NodeProfile, Rank
from guiapp.model.profiles.ties import Link
from guiapp.runtime.text import counted, format_amount, one_line, percent

_LONGEST_TEXT = 300
_MOST_NAMED = 6
WHOLE_GRAPH = "whole graph"


@dataclass(frozen=True)
class Bar:
    """Both as parts of the bar's full length."""

    own: float
    overall: float
    """Below 0 if there is nothing to set it against."""


@dataclass(frozen=True)
class Row:
    text: str
    figure: str
    pick: picks.Pick | picks.InSlice
    detail: str = ""
    """What the row says, as a sentence's worth of words."""
    community: int | None = None
    """Whose colour it bears."""
    chart: Bar | NumberContrast | None = None
    is_field: bool = False
    """Whether the text only says what the figure is."""
    lead: str = ""
    """A few words before the colour."""
    is_current: bool = False


@dataclass(frozen=True)
class Section:
    title: str
    unit: str
    """What the figures are, or `WHOLE_GRAPH` over rows that are set against it."""
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Sheet:
    title: str
    summary: str
    community: int | None
    """Whose colour it bears."""
    sections: tuple[Section, ...]
    note: str = ""


def group_sheet(
    profile: GroupProfile, styles: Styles, network: ScoredNetwork, parent: int | None = None
) -> Sheet:
    """`parent` is the subdivided community that these nodes are, if they are one."""
    community, facts = profile.community if parent is None else parent, [counted(profile.size, "node")]
    if profile.is_whole_graph:
        title = "Whole graph"
    elif community is not None:
        title = styles.name(community)
    elif profile.has_whole_communities:
        title = counted(profile.community_count, "community", "communities")
    else:
        title = facts.pop()
    sign = "positive " * network.signed
    if profile.inside_share is None:
        facts += [f"no {sign}edges"] if profile.size else []
    elif not profile.is_whole_graph:  # the score gives the whole graph's share
        what = "strength stays" if network.weighted else "edge ends stay"
        facts.append(f"{percent(profile.inside_share)} of {sign}{what} inside")
    names = [one_line(name, 40) for name in profile.untelling[:_MOST_NAMED]]
    names += [f"{more:,} more"] if (more := len(profile.untelling) - len(names)) else []
    note = f"No clear difference from the whole graph in: {', '.join(names)}." if names else ""
    return Sheet(
        title=_line(title),
        summary=" · ".join(facts),
        community=profile.parts[0].community if profile.community_count == 1 else parent,
        sections=_filled(_group_sections(profile, styles, network, is_parent=parent is not None)),
        note=note,
    )


def node_sheet(profile: NodeProfile, styles: Styles, network: ScoredNetwork) -> Sheet:
    label, home = _line(profile.label), profile.community
    facts = [profile.mode, counted(profile.degree, "neighbour")]
    own = [
        Row(
            "Community",
            _line(styles.name(home)),
            picks.Community(home),
            "Selects the community",
            is_field=True,
        )
    ]
    if profile.name != profile.label and profile.name not in dict(profile.attributes).values():
        own.append(Row("Id", _line(profile.name), picks.OneNode(profile.node), is_field=True))
    own += [
        Row(
            _line(name),
            _line(value),
            picks.SameValue(name),
            "Selects all nodes with this value",
            is_field=True,
        )
        for name, value in profile.attributes
    ]

    def tie(link: Link, *, negative: bool) -> Row:
        pick = picks.NeighboursIn(link.community, negative)
        what = "strength" if network.weighted else "edges"
        share = "" if negative else f"{percent(link.weight / profile.weight)} of its {what}. "
        return _link_row(link, styles, pick, f"{share}Selects these neighbours")

    more = f" ({len(profile.ties)} of {profile.tied_count:,})" * (profile.tied_count > len(profile.ties))
    ties = tuple(tie(each, negative=False) for each in profile.ties)
    negative_ties = tuple(tie(each, negative=True) for each in profile.negative_ties)
    sections = (
        Section("", "", tuple(own)),
        Section(f"Linked to{more}", _unit(network, split=True), ties),
        Section("Opposed to", _unit(network), negative_ties),
        Section(
            f"Ranks · {profile.mode}" if profile.mode else "Ranks",
            "Value",
            tuple(_rank_row(each, network) for each in profile.ranks),
        ),
    )
    return Sheet(node_called(label), " · ".join(filter(None, facts)), home, _filled(sections))


def ordinal(place: int) -> str:
    ending = "th" if 10 <= place % 100 <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place:,}{ending}"


def _group_sections(
    profile: GroupProfile, styles: Styles, network: ScoredNetwork, *, is_parent: bool
) -> Iterator[Section]:
    is_mixed, noun = profile.community_count > 1, "weight" if network.weighted else "edges"

    def member(each: Member, figure: str, detail: str) -> Row:
        community = each.community if is_mixed else None
        return Row(node_called(_line(each.label)), figure, picks.OneNode(each.node), detail, community)

    def links(found: Iterable[Link], detail: str) -> tuple[Row, ...]:
        return tuple(_link_row(each, styles, picks.Community(each.community), detail) for each in found)

    if profile.community is None and not profile.is_whole_graph:
        more = f" ({len(profile.parts)} of {profile.community_count:,})"
        rows = (
            Row(
                _line(styles.name(each.community)),
                f"all {each.count:,}"
                if each.is_whole and not profile.has_whole_communities
                else f"{each.count:,}",
                picks.MembersIn(each.community),
                "Selects those in this community",
                each.community,
            )
            for each in profile.parts
        )
        yield Section(
            ("Parts" if is_parent else "Communities") + more * (profile.community_count > len(profile.parts)),
            "Nodes",
            (*rows,),
        )
    yield from (_contrast_section(each, profile.size) for each in profile.telling)
    for leaders in profile.leaders:
        rows = (
            member(
                each, _amount(each.weight, each.sent if network.directed else None), f"Has the most {noun}"
            )
            for each in leaders.members
        )
        title = "Leading nodes" if profile.is_whole_graph else "Leading members"
        title = f"Leading · {leaders.mode}" if leaders.mode else title
        yield Section(title, _unit(network, split=True), (*rows,))
    beyond = "its community" if profile.is_whole_graph or profile.community is not None else "these nodes"
    rows = (
        member(each, _amount(each.weight), f"Has the most {noun} beyond {beyond}") for each in profile.brokers
    )
    yield Section("Brokers", f"{_unit(network)} {'outside' if network.directed else 'out'}", (*rows,))
    yield Section(
        "Closest communities",
        _unit(network, split=True),
        links(profile.closest, f"Shares the most {noun}"),
    )
    yield Section("Most opposed", _unit(network), links(profile.opposed, f"Shares the most negative {noun}"))


def _contrast_section(contrast: Contrast, size: int) -> Section:
    rows = _share_rows(contrast) if isinstance(contrast, CategoryContrast) else _number_rows(contrast)
    known = f" ({contrast.count:,} known)" if contrast.count < size else ""
    return Section(_line(contrast.name) + known, WHOLE_GRAPH, tuple(rows))


def _share_rows(contrast: CategoryContrast) -> Iterator[Row]:
    longest = max(max(each.share, each.overall) for each in contrast.shares)
    scale = next(each for each in (0.1, 0.25, 0.5, 1.0) if longest <= each)
    for each in contrast.shares:
        yield Row(
            _line(each.value),
            percent(each.share),
            picks.MembersWith(contrast.name, each.code),
            f"{each.count:,} of {contrast.count:,}, against {percent(each.overall)} in the whole graph",
            chart=Bar(each.share / scale, each.overall / scale),
        )


def _number_rows(contrast: NumberContrast) -> Iterator[Row]:
    name, median, (own, overall) = contrast.name, contrast.overall.median, contrast.beyond
    yield Row(
        "Median",
        number_text(contrast.own.median),
        picks.MembersBetween(name),
        f"Against {number_text(median)} in the whole graph",
        chart=contrast,
    )
    yield Row(
        f"{'Over' if contrast.is_higher else 'Under'} {number_text(median)}",
        percent(own),
        picks.MembersBetween(name, low=median)
        if contrast.is_higher
        else picks.MembersBetween(name, high=median),
        f"Against {percent(overall)} in the whole graph, whose median that is",
        chart=Bar(own, overall),
    )


def _rank_row(rank: Rank, network: ScoredNetwork) -> Row:
    measure = NODE_MEASURES[rank.measure]
    name = measure.heading(network)
    name = name.lower() if name[1:].islower() else name
    return Row(
        f"{'Joint ' * rank.is_shared}{ordinal(rank.place)} of {rank.among:,} by {name}",
        measure.spell(rank.value),
        picks.RankedAsHigh(rank.measure),
        f"{measure.explanation(network)} Selects the nodes that rank as high",
    )


def _link_row(link: Link, styles: Styles, pick: picks.Pick, detail: str) -> Row:
    return Row(
        _line(styles.name(link.community)), _amount(link.weight, link.sent), pick, detail, link.community
    )


def _amount(weight: float, sent: float | None = None) -> str:
    return (
        format_amount(weight) if sent is None else f"{format_amount(weight - sent)} · {format_amount(sent)}"
    )


def _unit(network: ScoredNetwork, *, split: bool = False) -> str:
    unit = "Weight" if network.weighted else "Arcs" if network.directed else "Edges"
    return f"{unit} in · out" if split and network.directed else unit


def _filled(sections: Iterable[Section]) -> tuple[Section, ...]:
    return tuple(each for each in sections if each.rows)


def _line(text: str) -> str:
    return one_line(text, _LONGEST_TEXT)
