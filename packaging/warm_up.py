"""Do each job once on the sample, so that numba compiles and keeps every kernel that the jobs need.

warm_up.py [KNOWLEDGE]   with the knowledge that is installed in this folder
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from classmark.domain.cases import Case, Origin
from classmark.workflows.importing import import_files
from classmark.workflows.quality import compare_methods
from classmark.workflows.review.bulk import plan_bulk
from classmark.workflows.review.suggesting import advise, waiting
from classmark.workflows.sample import sample_path
from classmark.workflows.terms.extraction import extract_terms
from classmark.workflows.terms.reading import aligned_precedents
from classmark.workflows.workspace import Workspace, opened


def review(workspace: Workspace, scheme: str) -> None:
    """Suggest for many items and for one, give the evidence, learn and forget."""
    engine = workspace.engine(scheme)
    for item, advice in list(advise(workspace, scheme, waiting(workspace, scheme)))[:3]:
        for suggestion in advice.suggestions[:1]:
            precedents = engine.explain(item, suggestion.class_id).precedents
            aligned_precedents(workspace, scheme, item, precedents)
            engine.learn(Case(item, (suggestion.class_id,), Origin.REVIEWED))
        engine.suggest([item], 5)
        engine.forget(item.id)


def do_jobs(folder: Path) -> None:
    sample = sample_path()
    # The second time, the engines come from their caches.
    for first in (True, False):
        with opened(sample) as workspace:
            if first:
                extract_terms(workspace, "umls")
            for scheme in ("nlm", "mesh-diseases", "umls"):
                review(workspace, scheme)
                if first:
                    plan_bulk(workspace, scheme)
                    compare_methods(workspace, scheme)
    # The first day, with no cases.
    titles = folder / "titles.csv"
    titles.write_text("title\nHeart failure in children\nNursing ethics\n", encoding="utf-8")
    with opened(folder / "new.classmark", create=True) as workspace:
        import_files(workspace, [titles], "nlm")
        review(workspace, "nlm")


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["CLASSMARK_HOME"] = home
        for knowledge in sys.argv[1:]:
            shutil.copytree(knowledge, Path(home, "knowledge"))
        do_jobs(Path(home))


if __name__ == "__main__":
    main()
