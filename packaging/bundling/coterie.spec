# PyInstaller runs this with its own names in scope. packaging/bundle.py is the command.
import shutil
import sys
from pathlib import Path

sys.path.insert(0, str(Path(SPECPATH).parent))

import guiapp
from bundling import associations, contents, icons, licences, machine_code, notices

package, work = Path(guiapp.__file__).parent, Path(workpath)
icon = icons.draw(package / "resources" / "icons" / "coterie.svg", work)

found = Analysis(
    [str(Path(SPECPATH) / "entry.py")],
    hiddenimports=contents.own_modules(package),
    datas=[
        (str(package / "resources"), "guiapp/resources"),
        *contents.bytecode(package, work / "bytecode"),
        *machine_code.compile_kernels(work / "kernels"),
    ],
    excludes=contents.UNUSED_MODULES,
    # Kernels read their own source.
    module_collection_mode={"guiapp": "py"},
)
found.binaries = contents.needed_binaries(found.binaries)
found.datas = contents.needed_data(found.datas, found.binaries)
origins = licences.trace([*found.pure, *found.binaries, *found.datas])
licences.refuse_gpl(origins, [name for name, _, _ in [*found.pure, *found.binaries, *found.datas]])
notice = notices.write(origins, work)
found.datas.append((notice.name, str(notice), "DATA"))

archive = PYZ(found.pure)


def executable(name, *, console):
    own_icon = None if sys.platform == "linux" else str(icon)
    return EXE(archive, found.scripts, exclude_binaries=True, name=name, console=console, icon=own_icon)


executables = [executable("coterie", console=sys.platform != "darwin")]
if sys.platform == "win32":
    executables.append(executable("coterie-window", console=False))
collected = COLLECT(*executables, found.binaries, found.datas, name="coterie")

folder = Path(collected.name)
shutil.copy(notice, folder)
if sys.platform == "darwin":
    plist = associations.info_plist()
    BUNDLE(collected, name="Coterie.app", icon=str(icon), version=guiapp.__version__, info_plist=plist)
elif sys.platform == "win32":
    (folder / "associate.cmd").write_text(associations.windows_script(), encoding="ascii")
else:
    contents.strip_symbols(folder / "_internal")
    desktop = folder / "desktop"
    desktop.mkdir()
    (desktop / "coterie.desktop").write_text(associations.desktop_entry(), encoding="utf-8")
    (desktop / "coterie.xml").write_text(associations.mime_types(), encoding="utf-8")
    shutil.copy(package / "resources" / "icons" / "coterie.svg", desktop)
    shutil.copy(icon, desktop)
    shutil.copy(Path(SPECPATH) / "install.sh", folder)
