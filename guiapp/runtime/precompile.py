"""`python -m guiapp.runtime.precompile` compiles every kernel, so that no later job waits for one."""

import importlib
from pathlib import Path

from guiapp.runtime import kernels

_PACKAGE = Path(__file__).parents[1]


def all_kernel_modules() -> list[kernels.KernelModule]:
    for path in sorted(_PACKAGE.rglob("*.py")):
        if "@kernel" in path.read_text(encoding="utf-8").splitlines():
            importlib.import_module(".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts))
    return list(kernels.modules.values())


def compile_all() -> None:
    for module in all_kernel_modules():
        if not module.is_cached():
            module.load_on_all_cores()


if __name__ == "__main__":
    compile_all()
