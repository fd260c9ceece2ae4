#!/bin/sh
# Adds this copy of Coterie to your menu, your file manager and ~/.local/bin. `--remove` undoes it.
# The folder stays where it is: if you move it, run this again.
set -eu
here=$(cd "$(dirname "$0")" && pwd -P)
share=${XDG_DATA_HOME:-$HOME/.local/share}
command=$HOME/.local/bin/coterie
entry=$share/applications/coterie.desktop
types=$share/mime/packages/coterie.xml
drawing=$share/icons/hicolor/scalable/apps/coterie.svg
picture=$share/icons/hicolor/256x256/apps/coterie.png

# The name may be taken by another installation, such as pip's.
links_to_a_bundle() {
    [ -L "$command" ] && { [ ! -e "$command" ] || [ -d "$(dirname "$(readlink "$command")")/_internal" ]; }
}

case "${1-}" in
"")
    install -D -m 644 "$here/desktop/coterie.xml" "$types"
    install -D -m 644 "$here/desktop/coterie.svg" "$drawing"
    install -D -m 644 "$here/desktop/coterie.png" "$picture"
    mkdir -p "$(dirname "$entry")" "$(dirname "$command")"
    # A desktop entry escapes its command twice: as a quoted word, then as a string.
    quoted=$(printf '%s' "$here/coterie" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    { grep -v '^Exec=' "$here/desktop/coterie.desktop"; printf 'Exec="%s" %%f\n' "$quoted"; } >"$entry"
    if [ ! -e "$command" ] || links_to_a_bundle; then
        ln -sf "$here/coterie" "$command"
    else
        printf '%s is another program, so it was left alone.\n' "$command" >&2
    fi
    echo "Coterie is in your menu."
    ;;
--remove)
    rm -f "$entry" "$types" "$drawing" "$picture"
    if links_to_a_bundle; then rm "$command"; fi
    printf 'Coterie is out of your menu. You can now delete %s.\n' "$here"
    ;;
*)
    echo "usage: install.sh [--remove]" >&2
    exit 2
    ;;
esac

# A desktop without these tools keeps no such indexes.
update-mime-database "$share/mime" >/dev/null 2>&1 || true
update-desktop-database "$share/applications" >/dev/null 2>&1 || true
