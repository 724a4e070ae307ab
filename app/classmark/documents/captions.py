"""A class described as if it were a record, so that it can be compared with one."""

import re

from classmark.domain.items import Document
from classmark.domain.scheme import Scheme

# Instructions to the cataloguer, which say nothing of the subject.
_INSTRUCTION = re.compile(
    r"\((Table G|Not Table G|Cutter |General|Used? )[^)]*\)|, A-Z|General coverage", re.I
)


def caption_document(scheme: Scheme, class_id: str) -> Document:
    """A class as if it were a record: its own caption as title, and the captions above it as text."""
    above = [part for ancestor in scheme.ancestors(class_id) for part in scheme.label(ancestor).split("--")]
    path = [*above, *scheme.label(class_id).split("--")]
    path = list(dict.fromkeys(filter(None, (_INSTRUCTION.sub("", part).strip() for part in path[::-1]))))
    if not scheme.label(class_id) or not path:
        return Document(text="\n".join(path))
    # "General works" under "Cardiovascular System" is about the cardiovascular system.
    own = path[1] if path[0].casefold() == "general works" and len(path) > 1 else path[0]
    note = scheme.classes[class_id].note if class_id in scheme.classes else ""
    subjects = (own, *filter(None, note.split(" | ")))
    return Document(title=own, subtitle="".join(path[1:2]), subjects=subjects, text="\n".join(path[1:]))
