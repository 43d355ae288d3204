"""Which person or organisation each name stands for.

A name is first resolved within its document, to the fullest form given there. That form's label then decides the node,
so documents share a node without being compared, in whatever order they come.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from ingest.urls import site
from miners.entities.identity.labels import FILES, Name, best_spelt, listed, organization_name, person_name
from miners.entities.identity.organizations import known, long_forms
from miners.entities.identity.people import full_names, is_full
from miners.names.tags import ORGANIZATION, PERSON, Tag
from ontology.namespaces import KB
from ontology.values import IRI, node

__all__ = ["FILES", "Identity", "identify"]

_UNIDENTIFIED = "UnidentifiedPerson"
_LONGEST_NATIONAL_ACRONYM = 3
"""So few letters mean something else in each language: the UGT of a Spanish page is not that of a Portuguese one."""
_COUNTRY_DOMAIN = re.compile(r"\.[a-z]{2}\Z")


class Identity(NamedTuple):
    iri: IRI
    type: IRI
    label: str
    spelling: str | None
    """The name as this document writes it, if the label has lost some of that."""


def identify(document: str, text: str, language: str, tags: Sequence[Tag]) -> dict[Tag, Identity]:
    """The person or organisation of each tag. The tags are in the order of the text."""
    people = {tag: person_name(text[tag.start : tag.end]) for tag in tags if tag.kind == PERSON}
    bodies = {tag: organization_name(text[tag.start : tag.end]) for tag in tags if tag.kind == ORGANIZATION}
    persons = {
        label: _identity(PERSON, name) if is_full(name, language) else _unidentified(name, document)
        for label, name in full_names(list(people.values()), language).items()
    }
    long = long_forms(text, bodies, language)
    organizations = {
        label: _identity(ORGANIZATION, name, _reach(name, document, language))
        for label, name in best_spelt(long.values()).items()
    }
    return {tag: persons[people[tag].label] if tag in people else organizations[long[tag].label] for tag in tags}


def _reach(name: Name, document: str, language: str) -> str:
    """Where an organisation's name means the same: on a site, in a country, in a language or everywhere."""
    if name.label in known():
        return ""
    words = [word for word in name.words if word not in listed("small")]
    if listed("local").issuperset(words):
        return site(document) or document
    if words[0] in listed("ministries") or listed("institutions").issuperset(words):
        return language + "".join(_COUNTRY_DOMAIN.findall(urlsplit(document).hostname or ""))
    return language if len(name.label) <= _LONGEST_NATIONAL_ACRONYM and name.label.isupper() else ""


def _unidentified(name: Name, document: str) -> Identity:
    """No other document has to agree on its label, which therefore keeps its accents."""
    label = name.spelling or name.label
    return Identity(node(_UNIDENTIFIED, label, document), IRI(KB + _UNIDENTIFIED), label, None)


def _identity(kind: str, name: Name, within: str = "") -> Identity:
    """`within` is where the label means this one, if that is not everywhere."""
    return Identity(node(kind, name.label, within), IRI(KB + kind), name.label, name.spelling)
