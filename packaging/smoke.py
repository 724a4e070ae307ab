"""Use a finished Classmark as its users would, away from the checkout.

smoke.py frozen [FOLDER]   the programs in dist/, with no Python on the PATH
smoke.py installed         `pip install git+file://…` and the wheel, in a new environment
"""

import csv
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import docx

ROOT = Path(__file__).resolve().parents[1]
# (the sample's files, scheme, published method, formats to write and read back)
JOBS = (
    ("records", "nlm", "paper-knn", ("xlsx",)),
    ("abstracts", "mesh-diseases", "bow", ("ris",)),
    ("terms", "umls", "masterclass", ("tbx", "ttl")),
)
KEPT = ("DISPLAY", "XAUTHORITY", "HOME", "USER", "USERNAME", "USERPROFILE", "SYSTEMROOT", "TEMP", "TMP")


def require(condition: object, complaint: str) -> None:
    if not condition:
        sys.exit(f"Smoke test failed: {complaint}")


def wait_for(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        require(time.monotonic() < deadline, f"waited in vain for {what}")
        time.sleep(0.3)


class User:
    """Someone with the sample's files, a fresh profile, and nothing on the PATH."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        shutil.copytree(ROOT / "resources" / "sample", folder)
        self.environment = {name: os.environ[name] for name in KEPT if name in os.environ}
        self.environment |= {"PATH": str(folder), "CLASSMARK_HOME": str(folder / "home")}

    def run(self, *arguments: str) -> str:
        start = time.monotonic()
        command = [self.program, *arguments]
        result = subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, timeout=300
        )
        print(f"{time.monotonic() - start:5.1f} s  {self.program.name} {' '.join(arguments)}", flush=True)
        errors = result.stderr.decode(errors="replace")
        require(result.returncode == 0 and "Traceback" not in errors, errors)
        return result.stdout.decode()

    def rows(self, name: str) -> list[dict[str, str]]:
        with (self.folder / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def classify(self, job: str, scheme: str) -> None:
        base = (f"{job}.classmark", "--scheme", scheme)
        self.run("import", base[0], f"{job}.csv", *base[1:])
        self.run("suggest", *base, "--output", "suggested.csv")
        answers = {row["id"]: row["class"] for row in self.rows(f"{job}-answers.csv")}
        first = {row["id"]: row["class"] for row in self.rows("suggested.csv") if row["rank"] == "1"}
        right = sum(first.get(item) == answer for item, answer in answers.items())
        require(right >= len(answers) / 3, f"only {right} of {len(answers)} {job} got the right class first")
        self.run("accept", *base, "--from", f"{job}-answers.csv")
        self.run("export", base[0], f"{job}-out.csv", *base[1:])
        exported = {row["id"]: row.values() for row in self.rows(f"{job}-out.csv")}
        require(
            all(answer in exported[item] for item, answer in answers.items()),
            f"{job}: the export lacks a class",
        )

    def write_back(self) -> None:
        """The sample is a table, so its decisions reach MARC through an export from the catalogue."""
        record = self.rows("records.csv")[-1]
        lines = ("=LDR  00000nam a2200000 i 4500", f"=001  {record['id']}", f"=245  10$a{record['title']}")
        (self.folder / "today.mrk").write_text("\n".join(lines), encoding="utf-8")
        self.run("export", "records.classmark", "out.mrc", "--onto", "today.mrk")
        answer = self.rows("records-answers.csv")[-1]["class"]
        require(answer in self.run("inspect", "out.mrc"), "the MARC record lacks its class")

    def do_all_jobs(self) -> None:
        for job, scheme, method, formats in JOBS:
            self.classify(job, scheme)
            base = f"{job}.classmark"
            for suffix in formats:
                self.run("export", base, f"{job}-out.{suffix}", "--scheme", scheme)
                require(
                    self.run("inspect", f"{job}-out.{suffix}").count("\n") > 40, f"{suffix} is not read back"
                )
            if job == "records":
                self.write_back()
            self.run("undo", base)
            if job == "terms":
                self.run("import", base, "abstracts.csv", "--scheme", "mesh-diseases")
                self.run("extract-terms", base, "--scheme", scheme)
            for name in ("best", method):
                self.run("suggest", base, "--scheme", scheme, "--method", name, "--output", "suggested.csv")
                require(any(row["class"] for row in self.rows("suggested.csv")), f"{name} suggests nothing")

    def first_day(self) -> None:
        """One book and no cases, through to its label; then the readers that need a library of their own."""
        self.run(
            "add", "new.classmark", "--title", "Heart failure: a clinical guide", "--isbn", "9780306406157"
        )
        self.run("suggest", "new.classmark", "--output", "suggested.csv")
        require(self.rows("suggested.csv")[0]["class"] == "WG 370", "a new book gets the wrong class")
        self.run("accept", "new.classmark", "--from", "suggested.csv")
        self.run("labels", "new.classmark", "--output", "labels.pdf")
        require((self.folder / "labels.pdf").read_bytes().startswith(b"%PDF"), "the labels are no PDF")
        self.run("quality", "records.classmark")
        document = docx.Document()
        document.add_paragraph("Hearts fail.")
        document.save(str(self.folder / "text.docx"))
        require("Hearts fail" in self.run("inspect", "text.docx"), "a Word file is not read")

    def accept_in_window(self, program: Path) -> None:
        """Open the records and press Enter. Where keys cannot be sent, the window must at least stay open."""
        base = self.folder / "records.classmark"

        def decisions() -> int:
            with closing(sqlite3.connect(base)) as connection:
                return connection.execute("SELECT count(*) FROM decisions").fetchone()[0]

        def accepted() -> bool:
            require(window.poll() is None, "the window closed by itself")
            find = ["xdotool", "search", "--onlyvisible", "--pid", str(window.pid)]
            shown = subprocess.run(find, capture_output=True, text=True).stdout.split()
            require(len(shown) < 2, "the first start asks a question")
            # Until the case-base is open, Enter would go to the start screen.
            named = ["xdotool", "search", "--onlyvisible", "--name", f"^{base.stem}"]
            for one in subprocess.run(named, capture_output=True, text=True).stdout.split():
                subprocess.run(
                    ["xdotool", "windowfocus", one, "sleep", "0.2", "key", "Return"], capture_output=True
                )
            return decisions() > before

        before = decisions()
        window = subprocess.Popen([program, base], cwd=self.folder, env=self.environment)
        try:
            if sys.platform == "linux":
                require(
                    shutil.which("xdotool") and os.environ.get("DISPLAY"), "it needs a display and xdotool"
                )
                wait_for(accepted, "Enter to accept a suggestion in the window")
            else:
                time.sleep(15)
            require(window.poll() is None, "the window closed by itself")
        finally:
            window.kill()
            window.wait()
        logs = [path.read_text(encoding="utf-8") for path in (self.folder / "home").rglob("*.log")]
        require(not any("Traceback" in log for log in logs), "\n".join(logs))
        print("The window works.")


def frozen(scratch: Path, built: Path) -> None:
    suffix = ".exe" if os.name == "nt" else ""
    user = User(built / f"classmark-cli{suffix}", scratch / "Bücher und Aufsätze")
    kernels = set(built.parent.rglob("*.nbc"))
    require(user.run("knowledge", "list").count("Version:") == 3, "the program carries no knowledge")
    user.do_all_jobs()
    user.first_day()
    user.accept_in_window(built / f"Classmark{suffix}")
    compiled = [path.name for path in set(built.parent.rglob("*.nbc")) - kernels]
    require(kernels and not compiled, f"a user waits for kernels that warm_up.py does not reach: {compiled}")


def installed(scratch: Path) -> None:
    venv.create(scratch / "venv", symlinks=os.name != "nt")
    programs = scratch / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    install = [*pip, "--python", scratch / "venv", "install", "--no-compile"]
    subprocess.run([*install, "--constraint", ROOT / "constraints.txt", f"git+{ROOT.as_uri()}"], check=True)
    User(programs / "classmark", scratch / "from git").do_all_jobs()

    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", scratch, ROOT], check=True)
    subprocess.run([*install, "--force-reinstall", "--no-deps", *scratch.glob("*.whl")], check=True)
    # This scheme's classes are a resource.
    user = User(programs / "classmark", scratch / "from the wheel")
    user.classify("abstracts", "mesh-diseases")
    require(all(row["label"] for row in user.rows("suggested.csv")), "the built-in captions are missing")


def main() -> None:
    default = ROOT / "dist" / ("Classmark.app/Contents/MacOS" if sys.platform == "darwin" else "Classmark")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        match sys.argv[1:]:
            case ["frozen", *folder]:
                frozen(Path(scratch), Path(*folder).resolve() if folder else default)
            case ["installed"]:
                installed(Path(scratch))
            case _:
                sys.exit(__doc__)


if __name__ == "__main__":
    main()
