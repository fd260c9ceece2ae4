import subprocess
import sys
import zipfile

from environment import ROOT


def files_under(folder):
    paths = (path for path in (ROOT / folder).rglob("*") if path.is_file())
    return {path.relative_to(ROOT / folder).as_posix() for path in paths if "__pycache__" not in path.parts}


def test_the_wheel_holds_the_code_every_resource_and_the_manual(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
        wheel.extractall(tmp_path / "site")
    places = {"guiapp": "guiapp", "resources": "guiapp/resources", "docs": "guiapp/resources/docs"}
    assert held == {f"{place}/{name}" for folder, place in places.items() for name in files_under(folder)}
    assert "guiapp/py.typed" in held

    script = "from guiapp.ui import look, manual; print(look.RESOURCES, manual.DOCS, sep='\\n')"
    found = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path / "site", text=True)
    assert found.splitlines() == [str(tmp_path / "site" / places[each]) for each in ("resources", "docs")]
