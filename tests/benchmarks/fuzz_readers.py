"""Feed damaged files to every reader and writer of records; anything but a clear error is a fault.

python tests/benchmarks/fuzz_readers.py [ROUNDS] [SEED]
"""

import random
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.domain.reading import Entry
from classmark.formats import originals
from classmark.formats.marc.syntaxes import SYNTAXES
from classmark.formats.records import BadRecordError
from classmark.formats.registry import read, read_scheme
from classmark.formats.table_items import cells_of
from format_samples import SAMPLES, mutated

BRAT = b"T1\tDrug 0 7\tAspirin\nN1\tReference T1 MeSH:D001241\tAspirin\nT2\tSign 18 26\theadache\n"


def exercise(path):
    with suppress(ClassmarkError):
        read_scheme(path)
    with suppress(ClassmarkError):
        for entry in read(path).entries:
            if not isinstance(entry, Entry):
                continue
            # SQLite takes only what can be encoded.
            "".join([entry.item.name, entry.item.source_id, *entry.classes]).encode()
            if isinstance(entry.item, Document):
                cells_of(entry.item)
            syntax, raw = originals.unpack(getattr(entry.item, "original", b""))
            if syntax in SYNTAXES:
                for target in SYNTAXES.values():
                    with suppress(BadRecordError):
                        target.write(SYNTAXES[syntax].parse(raw))


def main(rounds=2000, seed=1):
    faults, slowest = {}, 0.0
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "brat.txt").write_text("Aspirin eased the headache.", encoding="utf-8")
        for name, content in (SAMPLES | {"brat.ann": BRAT}).items():
            chance, path = random.Random(f"{seed} {name}"), Path(folder, name)
            for _ in range(rounds):
                path.write_bytes(data := mutated(content, chance))
                start = time.process_time()
                try:
                    exercise(path)
                except Exception as error:
                    place = traceback.extract_tb(error.__traceback__)[-1]
                    faults.setdefault((place.filename, place.lineno), f"{name}: {error!r}\n{data[:600]!r}")
                slowest = max(slowest, time.process_time() - start)
    for (file, line), fault in faults.items():
        print(f"{file}:{line}\n{fault}\n")
    print(
        f"{rounds * (len(SAMPLES) + 1):,} damaged files, {len(faults)} faults, the slowest in {slowest:.2f} s"
    )
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
