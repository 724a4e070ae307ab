"""An open case-base with its schemes and engines: what every workflow is given."""

import getpass
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from classmark.casebase import file
from classmark.casebase.store import CaseBase, Step
from classmark.domain.errors import ClassmarkError
from classmark.domain.headings import HEADINGS
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Kind, Scheme
from classmark.domain.suggestions import Engine
from classmark.formats.writing import Output
from classmark.workflows.workspace.engines import Engines
from classmark.workflows.workspace.guard import checked
from classmark.workflows.workspace.known_schemes import DEFAULT_SCHEME, KnownSchemes


class Workspace:
    """One thread uses it. It notices by itself what another window has changed."""

    def __init__(self, base: CaseBase, curator: str = "") -> None:
        self.base = base
        self.curator = curator or getpass.getuser()
        self.schemes = KnownSchemes(base)
        self.engines = Engines(base)

    @classmethod
    def open(cls, path: Path, create: bool = False, curator: str = "") -> "Workspace":
        if create and not path.exists():
            file.create(path)
        return cls(CaseBase(path), curator)

    def close(self) -> None:
        self.engines.close()
        self.base.close()

    @property
    def path(self) -> Path:
        return self.base.path

    def scheme(self, name: str | None = None, kind: Kind | None = None) -> Scheme:
        """The named scheme; without a name the only one (of that kind), or the kind's default."""
        if not name:
            names = self.schemes.names(kind)
            # Headings are given beside classes, so they are meant only where there is nothing else.
            names = [stored for stored in names if stored != HEADINGS] or names
            if len(names) > 1:
                raise ClassmarkError(f"This case-base has several schemes; name one of {', '.join(names)}.")
            name = names[0] if names else DEFAULT_SCHEME[kind or Kind.DOCUMENTS]
        return self.schemes.get(name)

    def engine(self, scheme: str | None, method: str = "best", progress: Progress = silent) -> Engine:
        """The method, fitted to the scheme's cases as they now are."""
        return self.engines.get(self.scheme(scheme), method, progress)

    def reading(self) -> AbstractContextManager[None]:
        """Within it, the case-base does not change. Colleagues wait, so long work takes `base.snapshot()`."""
        return self.base.transaction(write=False)

    def step(self, title: str) -> AbstractContextManager[Step]:
        """One transaction and one undo. Workflows called inside it join it."""
        return self.base.step(title, self.curator)

    def output(self, path: Path) -> Output:
        """Leave to write there: never over a case-base, an input or a batch that was sent."""
        return checked(self.base, path)

    def save_copy(self, target: Path) -> None:
        file.save_copy(self.base.connection, self.output(target))


@contextmanager
def opened(path: Path, create: bool = False, curator: str = "") -> Iterator[Workspace]:
    """For one job. A case-base that was created for a job that fails is removed again."""
    new = create and not path.exists()
    workspace = Workspace.open(path, create, curator)
    try:
        with file.diagnosed(path):
            yield workspace
    except BaseException:
        new = new and workspace.base.revision == 0
        workspace.close()
        if new:
            path.unlink()
        raise
    workspace.close()
