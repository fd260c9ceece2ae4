"""The files that each desktop should offer to open with Coterie."""

from typing import Any, NamedTuple


class FileType(NamedTuple):
    title: str
    mime: str
    extensions: tuple[str, ...]
    parent: str = "text/plain"
    is_standard: bool = False
    """Desktops know it already, and have a better default program for it."""


PROJECT = FileType("Coterie project", "application/x-coterie", ("coterie",), "application/zip")
FILE_TYPES = (
    PROJECT,
    FileType("GraphML graph", "application/graphml+xml", ("graphml",), "application/xml"),
    FileType("GEXF graph", "application/gexf+xml", ("gexf",), "application/xml"),
    FileType("GML graph", "text/x-graph-modelling-language", ("gml",)),
    FileType("Pajek network", "text/x-pajek", ("net", "paj")),
    FileType("Edge list", "text/x-edge-list", ("edges", "edgelist", "ncol", "adjlist")),
    FileType("Matrix Market matrix", "text/x-matrix-market", ("mtx",)),
    FileType("Cytoscape graph", "application/x-cytoscape+json", ("cyjs",), "application/json"),
    FileType("DOT graph", "text/vnd.graphviz", ("gv",), is_standard=True),
    FileType("CSV table", "text/csv", ("csv",), is_standard=True),
    FileType("TSV table", "text/tab-separated-values", ("tsv",), is_standard=True),
)
# Maps and circuits use these extensions too, so the content decides.
_SHARED_EXTENSIONS = {"gml": ("graph [", "graph\\n["), "net": ("*Vertices", "*vertices", "*Network")}


def desktop_entry() -> str:
    """install.sh puts in the executable's path. Standard types are left out: they could become ours."""
    return f"""\
[Desktop Entry]
Type=Application
Name=Coterie
GenericName=Network Analysis
Comment=See and shape the communities in a network
Exec=coterie %f
Icon=coterie
Terminal=false
StartupWMClass=Coterie
Categories=Science;DataVisualization;Qt;
Keywords=graph;network;community;modularity;Louvain;Leiden;
MimeType={"".join(f"{each.mime};" for each in FILE_TYPES if not each.is_standard)}
"""


def mime_types() -> str:
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">',
    ]
    for each in FILE_TYPES:
        if each.is_standard:
            continue
        signs = [sign for extension in each.extensions for sign in _SHARED_EXTENSIONS.get(extension, ())]
        matches = "".join(f'<match type="string" offset="0:256" value="{sign}"/>' for sign in signs)
        lines += [
            f'  <mime-type type="{each.mime}">',
            f"    <comment>{each.title}</comment>",
            f'    <sub-class-of type="{each.parent}"/>',
            *(f'    <glob pattern="*.{extension}"/>' for extension in each.extensions),
            *([f'    <magic priority="20">{matches}</magic>'] if signs else []),
            *(['    <icon name="coterie"/>'] if each is PROJECT else []),
            "  </mime-type>",
        ]
    return "\n".join([*lines, "</mime-info>", ""])


def info_plist() -> dict[str, Any]:
    return {
        "NSHighResolutionCapable": True,
        "LSApplicationCategoryType": "public.app-category.education",
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": each.title,
                "CFBundleTypeExtensions": list(each.extensions),
                "CFBundleTypeRole": "Editor" if each is PROJECT else "Viewer",
                "LSHandlerRank": "Owner" if each is PROJECT else "Alternate",
            }
            for each in FILE_TYPES
        ],
    }


def windows_script() -> str:
    """For the current user. Projects open with Coterie; other files list it under "Open with"."""
    classes, program = r"HKCU\Software\Classes", "%~dp0coterie-window.exe"
    kind, project = rf"{classes}\Coterie.Graph", rf"{classes}\.{PROJECT.extensions[0]}"
    offers = [
        rf"{classes}\.{extension}\OpenWithProgids" for each in FILE_TYPES for extension in each.extensions
    ]
    lines = [
        "@echo off",
        "rem Lets Windows open graphs with this copy of Coterie. `associate /remove` undoes it.",
        'if /i "%~1"=="/remove" goto remove',
        f'reg add "{kind}" /ve /d "Coterie graph" /f',
        rf'reg add "{kind}\DefaultIcon" /ve /d "{program},0" /f',
        rf'reg add "{kind}\shell\open\command" /ve /d "\"{program}\" \"%%1\"" /f',
        f'reg add "{project}" /ve /d Coterie.Graph /f',
        *(f'reg add "{key}" /v Coterie.Graph /t REG_SZ /d "" /f' for key in offers),
        "exit /b",
        ":remove",
        *(f'reg delete "{key}" /v Coterie.Graph /f' for key in offers),
        *(f'reg delete "{key}" /f' for key in (kind, project)),
    ]
    return "\n".join([*lines, ""])
