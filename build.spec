# PyInstaller's recipe for dist/Classmark: the windowed `Classmark` and the console `classmark-cli`.
# `python run.py build` runs it and packs the result. An argument names a folder with the knowledge's files.

import filecmp
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports

ROOT = Path(SPECPATH)
PACKAGING = ROOT / "packaging"
WORK = Path(workpath)
CARRIED = WORK / "carried"
sys.path[:0] = [str(ROOT / "app"), str(PACKAGING)]

from classmark import __version__
from icons import render_icon
from licences import third_party_licences

# Commands, methods and formats are imported by name when first needed, which PyInstaller cannot follow.
OWN_MODULES = [
    ".".join(path.relative_to(ROOT / "app").with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "app" / "classmark").rglob("*.py")
]
# Reached only by optional imports of the libraries. readline is GPL besides.
UNUSED_MODULES = [
    "_pytest",
    "_tkinter",
    "curses",
    "hf_xet",
    "hypothesis",
    "IPython",
    "matplotlib",
    "mypy",
    "PIL",
    "pip",
    "pkg_resources",
    "psutil",
    "pydoc_data",
    "pygments",
    "pytest",
    "readline",
    "requests",
    "rich",
    "setuptools",
    "tkinter",
    "nltk.app",
    "nltk.draw",
    "nltk.test",
    "numba.np.ufunc.omppool",
    "numba.np.ufunc.tbbpool",
    "zstandard._cffi",
    "zstandard.backend_cffi",
    "PySide6.QtDBus",
    "PySide6.QtNetwork",
    "PySide6.QtOpenGL",
    "PySide6.QtQml",
    "PySide6.QtTest",
]
UNUSED_QT_PLUGINS = re.compile(
    r"plugins/(egldeviceintegrations|generic|networkinformation|tls|xcbglintegrations|wayland-graphics)"
    r"|plugins/platforms/(lib)?q(direct2d|eglfs|linuxfb|minimal|vkkhrdisplay|vnc)"
    r"|plugins/imageformats/(lib)?q(?!svg|ico)"
    r"|qgtk3|virtualkeyboard|opengl32sw|/translations/"
)
# ONNX Runtime's library for C programs. Its Python module holds the same code again.
UNUSED_FILES = re.compile(r"onnxruntime\.(dll|so[.\d]*|[.\d]*dylib)$")


def without_unused_qt(entries):
    """Leave out the unused plug-ins, then each library that only they needed."""
    unused = {source for name, source, _ in entries if UNUSED_QT_PLUGINS.search(Path(name).as_posix())}
    kept = [entry for entry in entries if entry[1] not in unused]
    if sys.platform != "linux":
        return kept

    def needs(sources):
        return {Path(name).name for source in sources for name, _ in get_imports(source)}

    suspects = needs(source for _, source, kind in entries if source in unused and kind == "BINARY")
    # ldd answers with indirect needs too, so one pass is enough.
    others = (
        source
        for name, source, kind in kept
        if kind in ("BINARY", "EXTENSION") and Path(name).name not in suspects
    )
    orphans = suspects - needs(others)
    return [entry for entry in kept if Path(entry[0]).name not in orphans]


def windows_version():
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, __version__.split(".")[:3]), 0)
    fields = {"ProductName": "Classmark", "FileDescription": "Classmark"}
    fields |= {"ProductVersion": __version__, "FileVersion": __version__}
    strings = info.StringTable("040904B0", [info.StringStruct(*field) for field in fields.items()])
    return info.VSVersionInfo(
        info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        [info.StringFileInfo([strings]), info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])],
    )


# Beside the analysis, since each keeps one core busy.
carrying = subprocess.Popen([sys.executable, PACKAGING / "carried.py", CARRIED, *sys.argv[1:]])
project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
in_wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
analysis = Analysis(
    [str(PACKAGING / "start.py")],
    pathex=[str(ROOT / "app"), str(PACKAGING)],
    hiddenimports=OWN_MODULES,
    hookspath=[str(PACKAGING / "hooks")],
    datas=[
        (str(ROOT / source), target if (ROOT / source).is_dir() else str(Path(target).parent))
        for source, target in in_wheel.items()
    ],
    excludes=UNUSED_MODULES,
)
files = [
    entry
    for entry in without_unused_qt(analysis.binaries + analysis.datas)
    if not UNUSED_FILES.search(entry[0])
]
if carrying.wait():
    sys.exit("The knowledge or the kernels could not be made.")
files += Tree(str(CARRIED / "knowledge"), "classmark/resources/knowledge")
files += Tree(str(CARRIED / "kernels"), "kernels")

licences = WORK / "THIRD-PARTY-LICENCES.txt"
credits = (CARRIED / "credits.txt").read_text(encoding="utf-8")
sources = [source for _, source, _ in analysis.pure + files]
licences.write_text(third_party_licences(sources, credits), encoding="utf-8")
files.append((licences.name, str(licences), "DATA"))

suffix = {"win32": "ico", "darwin": "icns"}.get(sys.platform, "png")
icon = render_icon(ROOT / "resources" / "icons" / "classmark.svg", WORK / f"classmark.{suffix}")
# This start-up hook imports NLTK, which takes two seconds, to tell it of data that Classmark never reads.
scripts = [script for script in analysis.scripts if script[0] != "pyi_rth_nltk"]
modules = PYZ(analysis.pure)
programs = [
    EXE(
        modules,
        scripts,
        # File names and the console are UTF-8 whatever the system's code page is.
        [("X utf8", None, "OPTION")],
        exclude_binaries=True,
        name=name,
        console=console,
        upx=False,
        icon=None if sys.platform == "linux" else str(icon),
        version=windows_version() if sys.platform == "win32" else None,
    )
    for name, console in (("classmark-cli", True), ("Classmark", False))
]
folder = COLLECT(*programs, files, name="Classmark", upx=False)

top = Path(DISTPATH, "Classmark")
shutil.copy(licences, top)
if sys.platform == "linux":
    # Here a windowed program is no different from a console one, and the archive holds linked files once.
    if filecmp.cmp(top / "Classmark", top / "classmark-cli", shallow=False):
        (top / "classmark-cli").unlink()
        (top / "classmark-cli").hardlink_to(top / "Classmark")
    shutil.copy(icon, top)
    shutil.copy(PACKAGING / "linux" / "add-to-menu.sh", top)
if sys.platform == "darwin":
    CASE_BASE = "org.classmark.case-base"
    BUNDLE(
        programs[1],
        folder,
        name="Classmark.app",
        icon=str(icon),
        version=__version__,
        bundle_identifier="org.classmark.Classmark",
        info_plist={
            "CFBundleExecutable": "Classmark",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Case-base",
                    "CFBundleTypeRole": "Editor",
                    "LSItemContentTypes": [CASE_BASE],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": CASE_BASE,
                    "UTTypeDescription": "Classmark case-base",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["classmark"]},
                }
            ],
        },
    )
