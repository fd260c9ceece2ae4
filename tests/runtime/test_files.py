import errno
import os
import stat
import subprocess
import sys

import pytest

from guiapp.runtime.errors import CoterieError
from guiapp.runtime.files import replacing

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and links")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "work.txt"
    path.write_text("old")
    return path


def contents(folder):
    return {each.name: each.read_text() for each in folder.iterdir()}


def test_the_new_file_appears_only_when_it_is_whole(old):
    with replacing(old) as temporary:
        temporary.write_text("new")
        assert old.read_text() == "old"
    assert contents(old.parent) == {"work.txt": "new"}


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_full_disk_leaves_the_old_file_and_says_so(old, monkeypatch, step):
    def fail(*_):
        raise OSError(errno.ENOSPC, "")

    monkeypatch.setattr(os, step, fail)
    with pytest.raises(CoterieError, match=r"work\.txt: no space left"), replacing(old) as temporary:
        temporary.write_text("new")
    assert contents(old.parent) == {"work.txt": "old"}


def test_dying_in_mid_write_leaves_the_old_file(old):
    script = (
        "import os, pathlib, sys; from guiapp.runtime.files import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1])) as temporary: temporary.write_text('ne'); os._exit(9)"
    )
    assert subprocess.call([sys.executable, "-c", script, old]) == 9
    assert old.read_text() == "old"


@posix_only
def test_a_read_only_folder(old):
    if os.geteuid() == 0:
        pytest.skip("root may write anywhere")
    old.parent.chmod(0o500)
    try:
        with pytest.raises(CoterieError, match="permission denied"), replacing(old):
            pass
    finally:
        old.parent.chmod(0o700)
    assert contents(old.parent) == {"work.txt": "old"}


@posix_only
def test_a_link_stays_a_link_and_a_private_file_stays_private(old):
    link = old.with_name("link.txt")
    link.symlink_to(old)
    old.chmod(0o600)
    with replacing(link) as temporary:
        temporary.write_text("new")
    assert (link.is_symlink(), old.read_text(), stat.S_IMODE(old.stat().st_mode)) == (True, "new", 0o600)


def test_what_is_not_a_file_is_not_replaced(tmp_path):
    with pytest.raises(CoterieError, match="not an ordinary file"), replacing(tmp_path):
        pass
    with pytest.raises(CoterieError, match="no such file or directory"), replacing(tmp_path / "absent" / "a"):
        pass
