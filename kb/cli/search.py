"""`kb search`"""

import json
import re
import shutil
import sys
from dataclasses import asdict
from typing import Any

import click

from kb.api import KnowledgeBase
from kb.cli import _options
from kb.cli._output import progress, say, show_tables, warn
from kb.export.tables import counted, for_terminal
from kb.results.search import Hit, SearchResults
from kb.search.hit_table import table_of

_WIDEST = 110


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`-word` excludes a word, and is no option: a space before it hides it from click."""
        hidden = [f" {arg}" if re.match("-[^-]", arg) and arg not in ctx.help_option_names else arg for arg in args]
        return super().parse_args(ctx, hidden)


@click.command(cls=_Command)
@click.argument("words", nargs=-1)
@_options.selection
@click.option("--limit", default=10, metavar="N", show_default=True, help="Hits to show.")
@click.option("--offset", default=0, metavar="N", help="Hits to skip.")
@click.option("--copies", is_flag=True, help="Show each copy of a document.")
@click.option("--rebuild", is_flag=True, help="Build the index anew first.")
@_options.table_format
@click.pass_obj
def command(
    base: KnowledgeBase,
    /,
    words: tuple[str, ...],
    selection: dict[str, Any],
    rebuild: bool,
    format: str,
    **options: Any,
) -> None:
    """Find documents by their words and by the place that they are about.

    Double quotes make a phrase, and a minus excludes: '"port wine"' -cellar. With no words, list the documents of the
    selection.
    """
    if rebuild:
        with progress() as show:
            count = base.update_index(rebuild=True, progress=show)
        warn(f"indexed {counted(count, 'document')}")
        if not words and not selection:
            return
    with progress() as show:
        results = base.search(" ".join(words), progress=show, **options, **selection)
    if format == "json":
        say(json.dumps(asdict(results), indent=2, ensure_ascii=False))
    elif format == "csv":
        show_tables([table_of(results.hits)], format)
    else:
        for number, hit in enumerate(results.hits, start=options["offset"] + 1):
            _show(number, hit)
    for line in (*results.notes, _summary(results, options["offset"])):
        warn(line)


def _show(number: int, hit: Hit) -> None:
    indent = " " * len(f"{number}. ")
    click.echo(f"{number}. " + _styled(" ".join((hit.title or "(no title)").split()), bold=True))
    click.echo(indent + _styled(hit.url, fg="cyan"))
    if marked := "".join(_styled(text, bold=is_match) for text, is_match in hit.snippet.parts()):
        width = min(_WIDEST, shutil.get_terminal_size().columns) if sys.stdout.isatty() else sys.maxsize
        click.echo(click.wrap_text(marked, width, indent, indent))
    if details := _details(hit):
        click.echo(indent + _styled(details, dim=True))
    click.echo()


def _styled(text: str, **style: Any) -> str:
    return click.style(for_terminal(text), **style) if any(style.values()) else for_terminal(text)


def _details(hit: Hit) -> str:
    details = [hit.issued, hit.language, None if hit.media_type == "text/html" else hit.media_type]
    if scope := hit.scope:
        is_in_country = scope.country_code and scope.kind != "Country"
        details.append(f"{scope.name}, {scope.country_code}" if is_in_country else scope.name)
    if hit.captured and (hit.version or hit.file or hit.collection):
        details.append(f"captured {hit.captured[:10]}" + (f" in {hit.collection}" if hit.collection else ""))
    if hit.version:
        details.append("earlier version")
    if hit.copies:
        details.append(f"{hit.copies + 1:,} copies")
    return " · ".join(filter(None, details))


def _summary(results: SearchResults, offset: int) -> str:
    where = f" in {results.place.name}" if results.place else ""
    shown = f"{offset + 1:,} to {offset + len(results.hits):,} of " if 0 < len(results.hits) < results.total else ""
    return shown + (counted(results.total, "hit") if results.total else "no hits") + where
