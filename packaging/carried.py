"""Make what the frozen programs carry beside their code: the knowledge, and the compiled kernels.

carried.py TARGET [FOLDER]   fills TARGET/knowledge and TARGET/kernels; what FOLDER lacks is downloaded
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import kernel_cache

# How each one's published file is named. The encoder is the folder that holds its file.
PATTERNS = {"nlm": "lcc_callnums.json", "mesh": "*desc*.gz", "encoder": "*/tokenizer.json"}


def classmark(home: Path, *arguments: object) -> str:
    command = [sys.executable, "-m", "classmark", *map(str, arguments)]
    environment = os.environ | {"CLASSMARK_HOME": str(home)}
    result = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    if result.returncode:
        sys.exit(f"{result.stderr}With --knowledge FOLDER, the build takes the files from there.")
    return result.stdout


def main(target: Path, folder: Path | None = None) -> None:
    shutil.rmtree(target, ignore_errors=True)
    os.environ |= kernel_cache.environment(target / "kernels")
    os.environ["PYTHONPATH"] = os.pathsep.join([str(Path(__file__).parent), *filter(None, sys.path)])
    for name, pattern in PATTERNS.items():
        found = sorted(folder.glob(pattern))[-1:] if folder else []
        files = [path.parent for path in found] if name == "encoder" else found
        print(classmark(target, "knowledge", "add" if files else "get", name, *files), end="", flush=True)
    credits = [part for part in classmark(target, "knowledge", "list").split("\n\n") if "Version:" in part]
    (target / "credits.txt").write_text("\n\n".join(credits), encoding="utf-8")
    subprocess.run([sys.executable, Path(__file__).with_name("warm_up.py"), target / "knowledge"], check=True)


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
