"""The manual: its tutorials run, its links lead somewhere, and it names all that is public."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

import kb
from kb.cli import kb as group
from kb.mining.catalogue import Catalogue
from queries import saved_queries

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md"))}
MANUAL = "\n".join(PAGES.values())


def commands(command, name="kb"):
    yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from commands(command.get_command(context, child), f"{name} {child}")


@pytest.mark.parametrize("page", sorted((ROOT / "docs/tutorials").glob("*.md")), ids=lambda page: page.stem)
def test_a_tutorial_runs_and_prints_what_it_shows(page, tmp_path, examples, kb_command):
    """Each `text` block shows lines of what the block before it prints."""
    shutil.copytree(examples, tmp_path / "examples")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("KB_")}
    environment["PATH"] = f"{Path(kb_command).parent}{os.pathsep}{os.environ['PATH']}"
    blocks = re.findall(r"^```(sh|python|text)\n(.*?)^```", PAGES[page], re.M | re.S)
    assert len(blocks) > 5
    printed = ""
    for language, block in blocks:
        if language == "text":
            assert [line for line in block.splitlines() if " ".join(line.split()) not in printed] == [], printed
        else:
            command = ["bash", "-euc", block] if language == "sh" else [sys.executable, "-c", block]
            done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
            assert done.returncode == 0, done.stderr
            printed = " ".join(done.stdout.split())


def test_every_command_and_flag_is_named():
    reference = PAGES[ROOT / "docs/reference/commands.md"]
    for name, command in commands(group):
        assert name in reference
        flags = (max(option.opts, key=len) for option in command.params if isinstance(option, click.Option))
        assert [flag for flag in flags if not re.search(rf"{flag}(?![\w-])", MANUAL)] == [], name


def test_every_public_name_setting_and_saved_query_is_named():
    methods = [name for name in dir(kb.KnowledgeBase) if not name.startswith("_")]
    assert [name for name in (*kb.__all__, *methods) if name not in PAGES[ROOT / "docs/reference/python.md"]] == []
    catalogue = Catalogue({})
    settings = [setting for name in catalogue.names for setting in catalogue.load(name).defaults]
    assert [
        name for name in (*catalogue.names, *settings, *saved_queries()) if not re.search(rf"[`. ]{name}[`= ]", MANUAL)
    ] == []


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", PAGES.get(path, ""), re.M)
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings], anchor


def test_the_readme_links_to_every_page():
    paths = [page.relative_to(ROOT) for page in PAGES if page != ROOT / "README.md"]
    assert [path for path in paths if f"({path})" not in PAGES[ROOT / "README.md"]] == []


def test_the_pages_that_the_source_names_exist():
    folders = ("benchmarks", "examples", "ingest", "kb", "miners", "ontology", "queries")
    kinds = ("*.py", "*.toml", "*.rq", "*.ru", "*.ttl", "*.html", "NOTICE")
    files = [path for folder in folders for kind in kinds for path in (ROOT / folder).rglob(kind)]
    named = {name for path in files for name in re.findall(r"\bdocs/[\w/-]+\.md", path.read_text(errors="replace"))}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []
