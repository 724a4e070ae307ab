"""Freeze Classmark into dist/, and pack it for this system."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from classmark import __version__

ROOT = Path(__file__).resolve().parents[1]
DIST = ROOT / "dist"
LARGEST = 260e6


def archive() -> Path:
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    name = DIST / f"Classmark-{__version__}-{system}-{platform.machine().lower()}"
    if system == "windows":
        return Path(shutil.make_archive(str(name), "zip", DIST, "Classmark"))
    if system == "macos":
        # ditto keeps the bundle's links and signatures, which zipfile would lose.
        subprocess.run(
            ["ditto", "-c", "-k", "--keepParent", DIST / "Classmark.app", f"{name}.zip"], check=True
        )
        return Path(f"{name}.zip")
    # Python's own xz would use one core.
    subprocess.run(["tar", "-I", "xz -2 -T0", "-cf", f"{name}.tar.xz", "-C", DIST, "Classmark"], check=True)
    return Path(f"{name}.tar.xz")


def installer() -> Path:
    """From a Windows build in dist/. NSIS runs on Linux too."""
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    makensis = shutil.which("makensis") or shutil.which("makensis", path=usual)
    if not makensis:
        sys.exit("The installer needs NSIS. Install it, then run this again with --only installer.")
    output = DIST / f"Classmark-{__version__}-windows-setup.exe"
    given = {"VERSION": __version__, "FOLDER": DIST / "Classmark", "OUTPUT": output}
    given["ICON"] = ROOT / "build" / "build" / "classmark.ico"
    script = ROOT / "packaging" / "windows" / "installer.nsi"
    subprocess.run(
        [makensis, "-V2", *(f"-D{name}={value}" for name, value in given.items()), script], check=True
    )
    return output


def freeze(knowledge: Path | None) -> None:
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", "build.spec"]
    if subprocess.run([*command, "--", *([knowledge.resolve()] if knowledge else [])], cwd=ROOT).returncode:
        sys.exit("The build failed; the message above names the cause.")


def report(packed: Path) -> None:
    size = packed.stat().st_size
    print(f"{packed} ({size / 1e6:.0f} MB)", flush=True)
    if size > LARGEST:
        sys.exit(f"That is more than the {LARGEST / 1e6:.0f} MB that a download may have.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--knowledge", metavar="FOLDER", type=Path, help="take its files instead of downloading"
    )
    parser.add_argument("--only", choices=("archive", "installer"), help="the installer packs the last build")
    args = parser.parse_args()
    if args.knowledge and not args.knowledge.is_dir():
        parser.error(f"{args.knowledge} is no folder")
    if args.only != "installer":
        freeze(args.knowledge)
        report(archive())
    if args.only == "installer" or (sys.platform == "win32" and not args.only):
        report(installer())


if __name__ == "__main__":
    main()
