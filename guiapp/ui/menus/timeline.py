"""Communities > Timeline: going through a run step by step."""

from functools import partial

from guiapp.model.beats import STEP_UNITS
from guiapp.session.playback import SPEEDS
from guiapp.session.workspace import Workspace
from guiapp.ui.actions import Command, Menu


def timeline_menu(workspace: Workspace) -> Menu:
    document, playback = workspace.document, workspace.playback

    def can_go_back() -> bool:
        return playback.can_step(-1)

    def can_go_on() -> bool:
        return playback.can_step(1)

    def is_unit(unit: str) -> bool:
        return playback.step_unit == unit

    def is_speed(speed: float) -> bool:
        return playback.speed == speed

    units = [
        Command(
            f"step-by-{unit}",
            unit.title(),
            partial(playback.set_step_unit, unit),
            enabled=(lambda: bool(document.state.history.stays)) if unit == "visit" else None,
            checked=partial(is_unit, unit),
            short_text=unit,
        )
        for unit in STEP_UNITS
    ]
    speeds = [
        Command(
            f"speed-{speed:g}",
            f"{speed:g}×",
            partial(playback.set_speed, speed),
            checked=partial(is_speed, speed),
        )
        for speed in SPEEDS
    ]
    entries: list[Command | Menu | None] = [
        Command(
            "play",
            lambda: "&Pause" if playback.is_playing else "&Play",
            playback.toggle,
            ("Space",),
            lambda: "pause" if playback.is_playing else "play",
            lambda: document.state.history.end > 0,
            short_text="Play or pause",
        ),
        Command("step-back", "Step &Back", partial(playback.step, -1), ("Left",), "back", can_go_back),
        Command("step-forward", "Step &Forward", partial(playback.step, 1), ("Right",), "forward", can_go_on),
        Command("to-start", "Jump to the &Start", partial(playback.seek, 0), ("Home",), "start", can_go_back),
        Command(
            "to-end",
            "Jump to the &End",
            lambda: playback.seek(document.state.history.end),
            ("End",),
            "end",
            can_go_on,
        ),
        Command(
            "faster",
            "F&aster",
            playback.speed_up,
            enabled=lambda: playback.speed < SPEEDS[-1],
            short_text="Faster",
        ),
        None,
        Menu("step-by", "Step B&y", units),
        Menu("speed", "Spee&d", speeds),
        Command(
            "original-nodes",
            "Always Show the &Original Nodes",
            lambda: workspace.views.follow_levels(not workspace.views.follows_levels),
            ("O",),
            enabled=lambda: document.graph.slices is None,
            checked=lambda: not workspace.views.follows_levels or document.graph.slices is not None,
        ),
    ]
    return Menu("timeline", "&Timeline", entries)
