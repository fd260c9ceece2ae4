"""What stands beside a page's map: its communities with their profiles, and the key."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from guiapp.drawing.figure import FigureSubject
from guiapp.drawing.key import Key
from guiapp.drawing.key_entries import KeyEntry, RampEntry
from guiapp.model.profiles import picks
from guiapp.model.profiles.group import group_profile
from guiapp.model.profiles.sheet import Bar, Row, Sheet, group_sheet
from guiapp.model.state import State
from guiapp.pictures.web.packing import css_colour
from guiapp.pictures.web.page_map import outline, paint
from guiapp.pictures.web.zooms import Zooms
from guiapp.runtime.arrays import Int64s
from guiapp.runtime.text import counted, one_line
from guiapp.runtime.work import Job, Progress

MOST_PROFILES = 1000


def page_communities(
    state: State,
    subject: FigureSubject,
    zooms: Zooms,
    slot_of_node: Int64s,
    may_profile: Callable[[str], bool],
) -> Job[list[dict[str, Any]]]:
    """Those in the picture and their ancestors, largest first. A node that is not on the page has slot −1."""
    partition, styles, picture = subject.whole.partition, subject.whole.styles, subject.picture
    hierarchy = styles.hierarchy
    shown = np.unique(np.concatenate(hierarchy.levels(picture.partition.communities.astype(np.int32))))
    sizes, levels = hierarchy.totals(partition.sizes), hierarchy.levels(partition.membership)
    on_page, described, middles = set(shown.tolist()), [], _middles(zooms)
    for place, community in enumerate(shown[np.argsort(-sizes[shown], kind="stable")].tolist()):
        yield Progress("Profiling the communities", place / len(shown))
        entry = {
            "number": community,
            "parent": hierarchy.parent_of(community),
            "name": one_line(styles.name(community), 300),
            "colour": css_colour(styles.colour(community)),
            "grey": styles.is_grey(community),
            "alone": paint(*[styles.own_colour(community)] * 2) if styles.is_grey(community) else None,
            "shape": outline(picture.shape_of(community)),
            "size": int(sizes[community]),
            "middle": middles[community],
            "summary": counted(int(sizes[community]), "node"),
        }
        if place < MOST_PROFILES:
            members = np.flatnonzero(np.any([each == community for each in levels], axis=0))
            profile = yield from group_profile(state, partition, members)
            profile = replace(
                profile,
                telling=tuple(each for each in profile.telling if may_profile(each.name)),
                untelling=tuple(filter(may_profile, profile.untelling)),
            )
            parent = None if profile.community == community else community
            entry |= _sheet(group_sheet(profile, styles, state.network, parent), slot_of_node, on_page)
        described.append(entry)
    return described


def _middles(zooms: Zooms) -> dict[int, list[float]]:
    """Where each community's largest node is."""
    scene, ranking = zooms.scene, zooms.scene.sizes.ranking
    middles: dict[int, list[float]] = {}
    for membership in scene.styles.hierarchy.levels(scene.partition.membership):
        communities, firsts = np.unique(membership[ranking], return_index=True)
        places = np.round(zooms.places(scene.positions[ranking[firsts]]), 1)
        middles |= dict(zip(communities.tolist(), places.tolist(), strict=True))
    return middles


def _sheet(sheet: Sheet, slot_of_node: Int64s, communities: set[int]) -> dict[str, Any]:
    def described(row: Row) -> dict[str, Any] | None:
        """None for a row about something that the page leaves out."""
        entry: dict[str, Any] = {"text": row.text, "figure": row.figure}
        match row.pick:
            case picks.OneNode(node):
                return entry | {"node": int(slot_of_node[node])} if slot_of_node[node] >= 0 else None
            case picks.Community(community) | picks.MembersIn(community):
                return entry | {"community": community} if community in communities else None
        if isinstance(row.chart, Bar):
            entry["bar"] = [round(row.chart.own, 3), round(row.chart.overall, 3)]
        return entry | {"detail": row.detail}

    sections = [
        {"title": section.title, "unit": section.unit, "rows": rows}
        for section in sheet.sections
        if (rows := list(filter(None, map(described, section.rows))))
    ]
    return {"summary": sheet.summary, "sections": sections, "note": sheet.note}


def page_key(zooms: Zooms) -> list[dict[str, Any]]:
    """Without the values that only nodes off the page have. A size follows the zoom, as its nodes do."""
    scene = zooms.scene
    for name in ("colouring", "shaping"):
        if (coding := getattr(scene, name)) is not None:
            used = set(np.unique(coding.codes).tolist())
            kept = tuple(each for each in coding.categories if each.code in used)
            scene = replace(scene, **{name: replace(coding, categories=kept)})
    samples = scene.sizes.samples
    relative = dict(
        zip(scene.sizes.radii(zooms.home, samples).tolist(), scene.sizes.relative[samples], strict=True)
    )

    def described(entry: KeyEntry | RampEntry) -> dict[str, Any]:
        if isinstance(entry, RampEntry):
            colours = [entry.colours[each] for each in np.linspace(0, len(entry.colours) - 1, 16).astype(int)]
            return {"mark": "ramp", "colours": list(map(css_colour, colours)), "ticks": _spaced(entry.ticks)}
        return {
            "mark": entry.mark,
            "text": entry.text,
            "colour": None if entry.colour is None else css_colour(entry.colour),
            "shape": outline(entry.form),
            "count": entry.size,
            "size": round(float(relative[entry.radius]), 3) if entry.mark == "size" else None,
        }

    return [described(each) for each in Key(scene, 1e6, zooms.home).entries]


def _spaced(ticks: tuple[tuple[float, str], ...]) -> list[tuple[float, str]]:
    kept: list[tuple[float, str]] = []
    for place, text in ticks:
        if all(abs(place - other) > 0.022 * (len(text) + len(its_text)) for other, its_text in kept):
            kept.append((round(place, 3), text))
    return kept
