"""One HTML file from the page's data and the files in resources/web."""

import base64
import gzip
import hashlib
import html
import json
from dataclasses import asdict
from string import Template
from typing import Any

from guiapp.drawing.theme import Theme, font
from guiapp.runtime.resources import RESOURCES

_SCRIPTS = (
    "elements",
    "camera",
    "painter",
    "labels",
    "view",
    "gestures",
    "panel",
    "search",
    "replay",
    "page",
)


def css_colour(colour: int) -> str:
    return f"#{colour:06x}"


def packed(data: dict[str, Any], theme: Theme, title: str, description: str) -> bytes:
    """The data is gzipped JSON in base 64, so no name can be taken for markup."""
    colours = {name: css_colour(value) for name, value in asdict(theme).items() if name != "name"}
    variables = "".join(f"--{name.replace('_', '-')}: {value}; " for name, value in colours.items())
    style = f":root {{ color-scheme: {theme.name}; {variables}}}\n{_resource('page.css')}"
    script = "\n".join(_resource(f"{name}.js") for name in _SCRIPTS)
    # Labels were measured in this font.
    contents = {**data, "theme": colours, "font": font(11).family()}
    encoded = json.dumps(contents, separators=(",", ":"), allow_nan=False).encode()
    page = Template(_resource("page.html")).substitute(
        title=html.escape(title),
        description=html.escape(description),
        style=style,
        script=script,
        style_hash=_digest(style),
        script_hash=_digest(script),
        data=base64.b64encode(gzip.compress(encoded, 6, mtime=0)).decode(),
    )
    return page.encode(errors="replace")


def _resource(name: str) -> str:
    return (RESOURCES / "web" / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
