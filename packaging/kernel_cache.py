"""The compiled kernels that the frozen programs carry, so that nobody waits for numba.

numba's own cache ties a kernel to the executable, the source file and the processor that compiled it.
"""

import os
import platform
from collections.abc import Callable
from pathlib import Path

from classmark import __version__


def environment(folder: Path) -> dict[str, str]:
    """Makes numba keep its kernels in this folder, compiled for any processor of this kind."""
    x86 = platform.machine().lower() in ("x86_64", "amd64")
    return {
        "NUMBA_CACHE_LOCATOR_CLASSES": "kernel_cache.Locator",
        "NUMBA_CACHE_DIR": str(folder),
        # NumPy needs this level too.
        "NUMBA_CPU_NAME": "x86-64-v2" if x86 else "generic",
        # Not empty: Windows drops an empty variable, and numba would then take this processor's features.
        "NUMBA_CPU_FEATURES": "+sse2" if x86 else "+neon",
    }


class Locator:
    def __init__(self, function: Callable[..., object], source: str) -> None:
        self._function = function
        self._py_file = source

    @classmethod
    def from_function(cls, function: Callable[..., object], source: str) -> "Locator":
        return cls(function, source)

    def get_cache_path(self) -> str:
        return str(Path(os.environ["NUMBA_CACHE_DIR"], self._function.__module__))

    def ensure_cache_path(self) -> None:
        Path(self.get_cache_path()).mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> str:
        return __version__

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)
