"""Where both frozen programs start."""

import os
import sys
from pathlib import Path

import kernel_cache

os.environ |= kernel_cache.environment(Path(sys._MEIPASS, "kernels"))

# The launcher points the loader at the bundled libraries, and has read that setting by now.
# A file manager or PDF viewer that the window opens must get the system's libraries instead.
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if "LD_LIBRARY_PATH_ORIG" in os.environ:
        os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG")

from classmark.__main__ import main

sys.exit(main())
