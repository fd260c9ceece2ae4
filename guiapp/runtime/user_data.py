"""The user's own folder, and the secret key in it, which no project holds."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
lazy import hmac

import platformdirs

_KEY_BYTES = 32


def data_folder() -> Path:
    return Path(os.environ.get("COTERIE_DATA_DIR") or platformdirs.user_data_dir("coterie", appauthor=False))


def secret_key() -> bytes:
    return _key_in(data_folder())


def keyed_digest(key: bytes, data: bytes) -> str:
    """Without the key, nobody can test a guess of the data against it."""
    return hmac.digest(key, data, "sha256").hex()[:16]


@cache
def _key_in(folder: Path) -> bytes:
    """Where none can be kept, it lasts as long as the process."""
    path, fresh = folder / "secret.key", os.urandom(_KEY_BYTES)
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with path.open("ab") as file:  # of two processes that both append, the first one's bytes hold
            if file.tell() < _KEY_BYTES:
                path.chmod(0o600)
                file.write(fresh)
    with suppress(OSError):
        return (path.read_bytes() + fresh)[:_KEY_BYTES]
    return fresh
