"""The whole job on public sets, scored against their answers, with Annif beside it if asked.

    python tests/benchmarks/accuracy.py [SET...] [--method METHOD] [--knowledge NAME...] [--empty]
    python tests/benchmarks/accuracy.py bk bk-large --annif ANNIF/bin/python

ANNIF is an environment of its own that has annif[omikuji]. Compiled code is cached before the clock starts.
"""

import argparse
import compileall
from pathlib import Path

from measuring import SETS, SHARED, fresh_home, measured, score, together, whole_job

import classmark
from classmark.domain.places import resource

# Annif's most accurate back end on each set.
PEERS = {
    "nlm": ("svc", "--captions"),
    "bk": ("svc",),
    "bk-notations": ("svc",),
    "bk-large": ("omikuji",),
    "ohsumed-single": ("omikuji",),
    "ohsumed-multi": ("omikuji",),
    "medline": ("ensemble",),
}
TERM_SETS = ("genia", "medmentions", "medmentions-new")
SHOWN = ("top1", "top5", "micro_f1", "macro_f1", "calibration_error", "covered_at_90")


def report(name, who, run, suggestions):
    figures = score(name, suggestions)
    print(f"{name}, {who}: {', '.join(f'{key} {figures[key]}' for key in SHOWN)}; {run}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=[*PEERS, *TERM_SETS])
    parser.add_argument("--method", default="best", help='with its options, as "masterclass --rules"')
    parser.add_argument("--knowledge", nargs="*", default=["nlm", "mesh", "wikipedia", "encoder"])
    parser.add_argument("--empty", action="store_true", help="import no cases")
    parser.add_argument("--annif", metavar="PYTHON")
    arguments = parser.parse_args()
    # An installed program has its byte code, as Annif has, even where Python is told not to write any.
    compileall.compile_dir(Path(classmark.__file__).parent, quiet=1)
    with fresh_home(arguments.knowledge) as folder:
        whole_job("nlm", folder, files=[resource("sample", "records.csv")])
    for name in arguments.sets:
        with fresh_home(arguments.knowledge) as folder:
            files = [SETS / name / "test.csv"] if arguments.empty else None
            ours = together(whole_job(name, folder, "--method", *arguments.method.split(), files=files))
            report(name, arguments.method, ours, folder / "set.csv")
            if arguments.annif and name in PEERS:
                backend, *options = PEERS[name]
                peer, output = SHARED / "bench" / "annif_peer.py", folder / "annif.csv"
                theirs = measured(arguments.annif, peer, SETS / name, backend, output, *options)
                report(name, f"Annif {backend}", theirs, output)
                print(f"{name}: {theirs.seconds / ours.seconds:.1f} times as fast", flush=True)


if __name__ == "__main__":
    main()
