"""Where each bundled file comes from, and the check that none of it is under the GPL alone."""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

from bundling.contents import Entry, is_from_a_wheel, qt_module

# From the page "Qt Licensing" and the modules' own pages.
_GPL_QT = re.compile(
    r"CanvasPainter|Charts|Coap|DataVisualization|Graphs|Grpc|HttpServer|Lottie|Bodymovin|Mqtt|NetworkAuth"
    r"|QmlCompiler|Quick3D|QuickTimeline|ShaderTools|VirtualKeyboard|Wayland\w*Compositor|Designer"
)
_GPL_FILE = re.compile(
    r"(?i)virtualkeyboard|lottie|wayland-compositor|GraphicalEffects"
    r"|lib(readline|history|gdbm|imagequant|jbig|x264|x265|fftw|glpk)"
)
# Libraries from outside any wheel whose licences have been read. Any other stops the build.
_PERMITTED_LIBRARY = re.compile(
    r"(?i)(lib)?(python[\d.]*|z|zlib1|bz2|lzma|zstd|ffi|expat|mpdec|ssl|crypto|xcb-[a-z-]+"
    r"|vcruntime140\w*|msvcp140\w*|ucrtbase|api-ms-win-[\w-]+)([.-]|$)"
)


@dataclass
class Origins:
    distributions: dict[str, metadata.Distribution] = field(default_factory=dict)
    libraries: list[Path] = field(default_factory=list)
    """Native libraries that belong to no wheel."""


def trace(entries: Iterable[Entry]) -> Origins:
    owners = {
        Path(str(each.locate_file(file))): each
        for each in metadata.distributions()
        for file in each.files or ()
    }
    origins = Origins()
    for _, source, kind in entries:
        if owner := owners.get(Path(source or "")):
            origins.distributions[owner.name] = owner
        elif kind == "BINARY" and not is_from_a_wheel(source):
            origins.libraries.append(Path(source))
    origins.distributions.pop("coterie", None)
    return origins


def licence_of(distribution: metadata.Distribution) -> str:
    fields = distribution.metadata
    classifiers = [each for each in fields.get_all("Classifier", []) if each.startswith("License ::")]
    classified = " OR ".join(each.split(" :: ")[-1] for each in classifiers)
    # This field holds a name, or else the licence's whole text.
    first_line, _, more = fields.get("License", "").partition("\n")
    return (
        fields.get("License-Expression") or (classified if more else first_line) or classified or first_line
    )


def is_gpl_only(licence: str) -> bool:
    """Whether no choice among the alternatives avoids the GPL. The LGPL is another licence."""
    gpl = re.compile(r"(?<!L)GPL|GNU (Affero )?General")
    return any(all(map(gpl.search, part.split(" OR "))) for part in licence.split(" AND "))


def refuse_gpl(origins: Origins, names: Iterable[str]) -> None:
    faults = [
        f"{name} is under the GPL."
        for name in names
        if _GPL_QT.match(qt_module(name) or "") or _GPL_FILE.search(name)
    ]
    for name, distribution in origins.distributions.items():
        licence = licence_of(distribution)
        # PyInstaller's licence lets what it builds be shared on any terms.
        if not name.lower().startswith("pyinstaller") and (not licence or is_gpl_only(licence)):
            faults.append(f"{name} is under {licence or 'no stated licence'}.")
    faults += [
        f"{library} is new. Read its licence, then permit it in {Path(__file__).name} or leave it out."
        for library in origins.libraries
        if not _PERMITTED_LIBRARY.match(library.name)
    ]
    if faults:
        sys.exit("\n  ".join(["The bundle was not built:", *faults]))
