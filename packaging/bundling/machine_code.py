"""Compiles the kernels for the bundle, which runs on other processors than the one that built it."""

import os
from pathlib import Path

from guiapp.runtime.cache import SHIPPED, any_processor
from guiapp.runtime.precompile import all_kernel_modules, compile_all


def compile_kernels(folder: Path) -> list[tuple[str, str]]:
    """Returns PyInstaller's `datas`. numba must not have been imported yet."""
    os.environ |= {"COTERIE_CACHE_DIR": str(folder), **any_processor()}
    compile_all()
    place = SHIPPED.relative_to(SHIPPED.parents[1])
    return [(str(module.folder()), str(place / module.name)) for module in all_kernel_modules()]
