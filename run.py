"""Set Classmark up in .venv beside this file, then run it. Needs only Python 3.11 or later.

python run.py                 open the application
python run.py COMMAND ...     the command line; `python run.py --help` lists its commands
python run.py test [...]      run the tests (further arguments go to pytest)
python run.py check           run ruff, mypy and import-linter
python run.py build [...]     build the program that needs no Python, and pack it in dist/
"""

import contextlib
import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
UNPACKED = VENV / "qt-libraries"

# What Qt loads from a Linux system, with the Debian package of each: always, and for a window on X11.
QT_LIBRARIES = {
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}

NO_DISPLAY = """\
There is no display here, so Classmark's window cannot open. The command line needs none:

  python run.py import demo.classmark resources/sample/records.csv
  python run.py suggest demo.classmark --output suggestions.csv
  python run.py --help"""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(*command: object, quiet: bool = False) -> bool:
    """Run a step of the set-up. Standard output is kept for Classmark's own results."""
    sink = subprocess.DEVNULL if quiet else sys.stderr
    return subprocess.run([str(part) for part in command], stdout=sink, stderr=sink).returncode == 0


def unpack_debian_packages(packages: list, folder: Path) -> bool:
    """Fetch packages with apt and unpack them in a folder: no administrator, no change to the system."""
    if not shutil.which("apt-get"):
        return False
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("lists", "archives"):
            Path(scratch, name, "partial").mkdir(parents=True)
        apt = ["apt-get", "-qq", "-o", f"Dir::State::lists={scratch}/lists", "-o", f"Dir::Cache={scratch}"]
        apt += ["-o", "Debug::NoLocking=1", "-o", "APT::Sandbox::User=root"]
        # One unreachable source fails the update, though the others may hold all that is needed.
        succeeds(*apt, "update", quiet=True)
        if not succeeds(*apt, "install", "--download-only", "--no-install-recommends", *packages):
            return False
        folder.mkdir(parents=True, exist_ok=True)
        return all(succeeds("dpkg-deb", "-x", file, folder) for file in Path(scratch).glob("archives/*.deb"))


def provide_pip() -> None:
    """Debian's Python comes with neither pip nor ensurepip, but pip can install itself from its wheel."""
    if any(succeeds(PYTHON, "-m", *step, quiet=True) for step in (["pip", "--version"], ["ensurepip"])):
        return
    with tempfile.TemporaryDirectory() as folder:
        unpack_debian_packages(["python3-pip-whl"], Path(folder))
        for wheel in [*Path("/usr/share/python-wheels").glob("pip-*.whl"), *Path(folder).rglob("pip-*.whl")]:
            if succeeds(PYTHON, wheel / "pip", "install", "--quiet", wheel):
                return
    sys.exit("This Python has no pip. Install your system's package for it (python3-venv), and try again.")


def install(extra: str) -> None:
    """Install the pinned libraries, unless they are there."""
    pins = ROOT / "constraints.txt"
    wanted = hashlib.sha256(
        bytes(ROOT) + pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    ).hexdigest()
    stamp = VENV / f"installed-{extra or 'application'}"
    # A Python that was removed or upgraded leaves an environment that no longer starts.
    if not (PYTHON.exists() and succeeds(PYTHON, "-c", "", quiet=True)):
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
    if stamp.exists() and stamp.read_text() == wanted:
        return
    say("Setting Classmark up in .venv. This happens once, and takes a minute or two.")
    provide_pip()
    command = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    command += ["--only-binary", ":all:", "--editable", f"{ROOT}[{extra}]" if extra else ROOT]
    if not succeeds(*command, "--constraint", pins):
        say("The pinned versions could not be installed for this Python; trying the newest that suit it.")
        if not succeeds(*command):
            sys.exit("Classmark's libraries could not be installed; pip's message above names the cause.")
    for path in (stamp, VENV / "installed-application"):
        path.write_text(wanted)


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def provide_qt_libraries(libraries: dict) -> None:
    """Supply what a Linux system lacks for Qt."""
    missing = [name for name in libraries if not loads(name) and not any(UNPACKED.rglob(name))]
    if missing:
        say("Fetching system libraries that Qt needs into .venv; the system itself is not changed.")
        if not unpack_debian_packages([libraries[name] for name in missing], UNPACKED):
            sys.exit(f"Qt needs {', '.join(missing)}: install them with your system's package manager.")
    folders = [*UNPACKED.glob("usr/lib/*-linux-gnu"), *UNPACKED.glob("lib/*-linux-gnu")]
    if folders:
        paths = [*map(str, folders), os.environ.get("LD_LIBRARY_PATH", "")]
        os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, paths))
    if (UNPACKED / "usr/share/X11/xkb").is_dir():
        os.environ.setdefault("XKB_CONFIG_ROOT", str(UNPACKED / "usr/share/X11/xkb"))
    if (UNPACKED / "etc/fonts").is_dir():
        settings = UNPACKED / "fonts.conf"
        settings.write_text(
            '<fontconfig><dir>/usr/share/fonts</dir><dir prefix="relative">usr/share/fonts</dir>'
            '<cachedir prefix="xdg">fontconfig</cachedir><alias><family>sans-serif</family>'
            "<prefer><family>DejaVu Sans</family></prefer></alias></fontconfig>"
        )
        os.environ.setdefault("FONTCONFIG_FILE", str(settings))


def python(*arguments: object, folder: object = None) -> int:
    return subprocess.call([str(PYTHON), *map(str, arguments)], cwd=folder)


@contextlib.contextmanager
def warming_up():
    """Compile the numerical code beside the first window, so that no suggestion has to wait for it."""
    stamp = VENV / "compiled"
    if stamp.exists() and stamp.stat().st_mtime >= (VENV / "installed-application").stat().st_mtime:
        yield
        return
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([str(PYTHON), str(ROOT / "packaging" / "warm_up.py")], **quiet) as process:
        try:
            yield
        finally:
            if process.poll() == 0:
                stamp.touch()
            process.kill()


def check() -> int:
    lint_imports = "from importlinter.cli import lint_imports_command as main; main()"
    steps = [
        ("-m", "ruff", "check"),
        ("-m", "ruff", "format", "--check"),
        ("-m", "mypy"),
        ("-c", lint_imports),
    ]
    return max(python(*step, folder=ROOT) for step in steps)


def main(arguments: list) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is the one that meets older Pythons)
        sys.exit(f"Classmark needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    task = arguments[0] if arguments else ""
    linux = sys.platform == "linux"
    install(task if task in ("test", "check", "build") else "")
    if task == "check":
        return check()
    if task in ("test", "build"):
        if linux:
            provide_qt_libraries(QT_LIBRARIES if task == "test" else {**QT_LIBRARIES, **X11_LIBRARIES})
        start = ["-m", "pytest"] if task == "test" else [ROOT / "packaging" / "build.py"]
        return python(*start, *arguments[1:], folder=ROOT)
    window = not arguments or (len(arguments) == 1 and Path(task).is_file())
    if linux and any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")):
        if window:
            provide_qt_libraries({**QT_LIBRARIES, **X11_LIBRARIES})
    elif linux and not arguments:
        sys.exit(NO_DISPLAY)
    with warming_up() if window else contextlib.nullcontext():
        return python("-m", "classmark", *arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"Classmark could not be set up in {VENV}: {error}")
