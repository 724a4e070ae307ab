"""Headings as the installed MeSH has them today."""

from collections.abc import Iterable
from dataclasses import replace

from classmark.domain.headings import HEADINGS, Heading
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.heading_scheme import HeadingScheme, heading_scheme


def descriptors(workspace: Workspace) -> HeadingScheme:
    scheme = workspace.scheme(HEADINGS)
    # A file that was loaded under the scheme's name has no entry terms.
    return scheme if isinstance(scheme, HeadingScheme) else heading_scheme()


def current_headings(workspace: Workspace, headings: Iterable[Heading]) -> tuple[Heading, ...]:
    return updated(descriptors(workspace), headings)


def updated(scheme: HeadingScheme, headings: Iterable[Heading]) -> tuple[Heading, ...]:
    """Each descriptor once, under its id and today's name; one that MeSH lacks stays as it is."""
    merged: dict[str, Heading] = {}
    for heading in headings:
        descriptor = heading.id or scheme.named(heading.name) or ""
        known = merged.get(descriptor or heading.name, heading)
        merged[descriptor or heading.name] = replace(
            known,
            id=descriptor,
            name=scheme.label(descriptor) or heading.name,
            qualifiers=tuple(dict.fromkeys(known.qualifiers + heading.qualifiers)),
            primary=known.primary or heading.primary,
            publication_type=known.publication_type or descriptor in scheme.publication_types,
        )
    return in_order(merged.values())


def in_order(headings: Iterable[Heading]) -> tuple[Heading, ...]:
    """The primary heading first, and publication types last."""
    return tuple(sorted(headings, key=lambda heading: (heading.publication_type, not heading.primary)))


def identified(scheme: HeadingScheme, headings: Iterable[Heading]) -> tuple[Heading, ...]:
    """As the record gave them, each with its descriptor's id where MeSH knows its name."""
    return tuple(h if h.id else replace(h, id=scheme.named(h.name) or "") for h in headings)
