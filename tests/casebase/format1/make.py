"""Makes the format 1 case-base beside it, and what the release read from it: python make.py.

Run it with the release of format 1 (commit cf8d724) on the PYTHONPATH. The records are invented.
"""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import chdir, closing
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

INPUTS = {
    "catalogue.mrk": """=LDR  00000nam a2200000 a 4500
=001  r1
=003  HOME
=020  \\\\$a9780306406157
=060  00$aWG 370$bS642h 2020
=100  1\\$aSmith, Ann
=245  10$aHeart failure
=590  \\\\$aGift
=650  12$aHeart Failure$xtherapy

=LDR  00000nam a2200000 a 4500
=001  r2
=110  2\\$aWorld Lung Council
=245  10$aAsthma in Kenya
=650  12$aAsthma
=651  \\2$aKenya

=LDR  00000nam a2200000 a 4500
=001  r3
=245  00$aEpilepsy
=700  1\\$aJones, Bo,$eeditor
""",
    "books.csv": "id,title,barcode,class\nb1,The brain,0034,WL 100\nb2,Liver disease,0035,WI 700\n"
    "b3,Nursing the heart,0036,\nb4,Cookery,0037,\nb5,Renal failure,0038,\nb6,Skin,0039,\n",
    "later.csv": "id,title,year,barcode,class\nb2,Liver disease,2021,0035,WI 710\n",
    "theirs.csv": "id,title,class\nb1,The brain,WL 300\nc1,Diabetes,WK 810\n",
    "cancelled.csv": "cancelled,successors\nWI 700,WI 702\n",
    "terms.csv": "id,term,synonyms,definition,class\nC1,aspirin,acetylsalicylic acid,An analgesic.,T121\n"
    "C2,heart failure,,,T047\n",
    "abstracts.pubtator": "9|t|Aspirin in asthma\n9|a|Asthma may worsen.\n9\t0\t7\tAspirin\tT121\tC1\n"
    "9\t11\t17\tasthma\tT047\tC3\n9\t18\t24\tAsthma\t\tC3\n\n",
    **{
        f"{item}.csv": f"id,class\n{item},{class_id}\n"
        for item, class_id in {"r2": "WF 553", "r3": "WL 385", "b3": "WY 152.5", "b5": "WJ 342"}.items()
    },
    "b6.csv": "id,class\nb6,WR 100\n",
    "occurrence.csv": "id,class\n9:18-24,T047\n",
}
STEPS = """import ours catalogue.mrk books.csv --scheme nlm --curator ann
accept ours --from r2.csv --curator ann
accept ours --from b6.csv --curator ann
undo ours
export ours sent.mrk
accept ours --from r3.csv --curator bob
import ours later.csv --curator bob
cases ours --confirm r1 --curator bob
import theirs theirs.csv --scheme nlm --curator bob
merge ours theirs --curator ann
edition ours --cancelled cancelled.csv --apply --curator ann
cases ours --retire c1 --curator ann
import ours terms.csv abstracts.pubtator --scheme umls --curator bob
accept ours --from occurrence.csv --scheme umls --curator bob
accept ours --from b3.csv --scheme nlm --curator ann
accept ours --from b5.csv --scheme nlm --curator bob
undo ours
undo ours"""
QUESTIONS = [
    *(f"cases BASE --scheme {scheme}" for scheme in ("nlm", "umls")),
    *(f"cases BASE --scheme nlm --history {item}" for item in ("r1", "r2", "r3", "b1", "b2", "b6", "c1")),
    "cases BASE --scheme umls --history 9:18-24",
]
EXPORTS = {"new.mrk": "nlm", "all.csv": "nlm", "terms-out.csv": "umls", "out.pubtator": "umls"}


def classmark(line):
    command = [sys.executable, "-m", "classmark", *line.split()]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def main(target):
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        ZipFile(target, "w", ZIP_DEFLATED) as archive,
    ):
        os.environ["CLASSMARK_HOME"] = folder
        for name, text in INPUTS.items():
            Path(name).write_text(text, encoding="utf-8")
        for line in STEPS.splitlines():
            classmark(line)
        with closing(sqlite3.connect("ours", isolation_level=None)) as base:
            assert base.execute("PRAGMA user_version").fetchone() == (1,)
            base.execute("UPDATE all_sources SET path = replace(path, ?, '/library')", [str(Path.cwd())])
            base.execute("VACUUM")
            for (table,) in base.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
                assert base.execute(f"SELECT count(*) FROM {table}").fetchone()[0], f"{table} is unused"
        archive.write("ours", "old.classmark")
        answers = {question: classmark(question.replace("BASE", "ours")) for question in QUESTIONS}
        archive.writestr("answers.json", json.dumps(answers, indent=1))
        for name, scheme in EXPORTS.items():
            classmark(f"export ours {name} --scheme {scheme}")
            archive.write(name, f"expected/{name}")


if __name__ == "__main__":
    main(Path(__file__).resolve().with_name("format1.zip"))
