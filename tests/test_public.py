"""All that programs may rely on is pinned in public.txt. `python tests/test_public.py` writes that file again.

A line that goes from it is a break, which needs an upgrade step in the changelog.
"""

import inspect
from importlib.resources import files
from pathlib import Path

import click
from pyoxigraph import RdfFormat, parse

import kb
from kb.cli import kb as group
from kb.mining.catalogue import Catalogue
from kb.reading.selection import SelectionArguments
from kb.server.app import make_app
from kb.server.settings import Settings
from ontology.namespaces import KB, PREFIXES
from queries import saved_queries

PINNED = Path(__file__).with_name("public.txt")


def arguments(name, function):
    """Those that may be given by position in their order, and each of the others on a line of its own."""
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    shown = [str(p.replace(annotation=p.empty, default=p.empty)) for p in parameters if p.kind < p.KEYWORD_ONLY]
    if any(p.name == "selection" for p in parameters):
        yield from (f"{name} {key}=" for key in SelectionArguments.__annotations__)
    yield f"{name}({', '.join(shown)})"
    yield from (f"{name} {p.name}=" for p in parameters if p.kind == p.KEYWORD_ONLY)


def python_names():
    for name in kb.__all__:
        value = getattr(kb, name)
        yield from arguments(f"kb.{name}", value) if inspect.isfunction(value) else [f"kb.{name}"]
        if inspect.isclass(value) and not issubclass(value, str | Exception):
            annotated = (field for base in value.__mro__ for field in inspect.get_annotations(base))
            for member in {*dir(value), *annotated} - {*dir(tuple)}:
                if not member.startswith("_"):
                    method, path = getattr(value, member, None), f"kb.{name}.{member}"
                    yield from arguments(path, method) if inspect.isfunction(method) else [path]


def commands(command=group, name="kb"):
    yield f"$ {name}"
    yield from (f"$ {name} {flag}" for p in command.params if isinstance(p, click.Option) for flag in p.opts)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from commands(command.get_command(context, child), f"{name} {child}")


def routes():
    settings = Settings("127.0.0.1", 0, 1, 256, 1, None, (), (), ())
    for route in make_app(kb.KnowledgeBase("kb-store"), "kb-store", settings, on_loopback=True).routes:
        yield f"route {route.path}"


def terms():
    for file in (files("ontology") / "vocabulary").glob("*.ttl"):
        subjects = (quad.subject.value for quad in parse(file.read_bytes(), RdfFormat.TURTLE))
        yield from (f"kb:{iri.removeprefix(KB)}" for iri in subjects if iri.startswith(KB))
    yield from (f"prefix {name}: <{iri}>" for name, iri in PREFIXES.items())


def miners_and_queries():
    catalogue = Catalogue({})
    for name in catalogue.names:
        yield f"miner {name}"
        yield from (f"miner {name}.{setting}" for setting in catalogue.load(name).defaults)
    yield from (f"query {name}" for name in saved_queries())


def public():
    return sorted({*python_names(), *commands(), *routes(), *terms(), *miners_and_queries()})


def test_the_public_names_flags_routes_and_terms_are_the_pinned_ones():
    assert public() == PINNED.read_text(encoding="utf-8").splitlines()


if __name__ == "__main__":
    PINNED.write_text("\n".join(public()) + "\n", encoding="utf-8")
