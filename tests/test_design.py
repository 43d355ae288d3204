"""The design fixes some names, on which the scorer and users' queries rely."""

import inspect
import re
from importlib.resources import files

import pytest
from rdflib import Graph

import kb
from ontology.namespaces import KB


@pytest.fixture(scope="module")
def design(shared):
    return (shared.parent / "design.md").read_text(encoding="utf-8")


def test_each_of_its_terms_is_in_the_vocabulary(design):
    graphs = [Graph().parse(file) for file in (files("ontology") / "vocabulary").glob("*.ttl")]
    defined = {term.removeprefix(KB) for graph in graphs for term in graph.subjects()}
    named = set(re.findall(r"\bkb:(\w+)", design))
    assert named
    assert named - defined == set()


def test_each_of_its_calls_takes_its_arguments_by_place_and_by_name(design):
    calls = re.findall(r"^kb\.(\w+)\((.*?)\)", design, re.MULTILINE)
    assert calls
    for name, arguments in calls:
        names = [argument.partition("=")[0] for argument in arguments.split(", ")]
        parameters = inspect.signature(getattr(kb, name)).parameters.values()
        assert [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD][: len(names)] == names
