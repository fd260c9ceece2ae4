"""What a right click offers on the canvas, the list and the tables, of which only what applies is shown."""

CONTEXT_MENU = (
    *("move-to", "join-new", "pin", "fix"),
    None,
    *("rename", "recolour", "merge-into", "merge", "subdivide", "merge-parts"),
    None,
    *("node-label", "map-name"),
    None,
    *("select-communities", "select-neighbours"),
    None,
    *("open-community", "isolate", "hide", "go-back", "fit"),
)
