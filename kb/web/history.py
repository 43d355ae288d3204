"""A URL over time. An earlier text may have to be parsed from its archive, so workers write these pages."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import groupby
from typing import IO, NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from kb.reading.timeline import Timeline
from kb.results.captures import CaptureInfo
from kb.store.base import Store
from kb.web.backend import Backend
from kb.web.filters import given, typed_url
from kb.web.rendering import html, page_headers
from ontology.errors import Error, StoreError

CAPTURES_ON_PAGE = 50
MOST_CHARACTERS = 300_000
_MOST_WORDS_COMPARED = 3000
"""In one changed passage. The work grows with the square, so a longer one is shown as replaced whole."""

Pieces = list[tuple[str, str]]
"""Pairs of a sign, which is `-`, `+` or a space, and some text."""


class Captures(NamedTuple):
    """Some of a URL's captures, the latest first."""

    rows: Sequence[CaptureInfo] = ()
    offset: int = 0
    total: int = 0
    source: CaptureInfo | None = None
    first_page: CaptureInfo | None = None
    size: int = 0


def captures(store: Store, url: str, offset: int) -> Captures:
    try:
        found = Timeline(store, url).captures
    except StoreError:
        raise
    except Error:  # it has none
        return Captures()
    offset = min(max(offset, 0), len(found) - 1)
    source, first = (next((one for one in found if getattr(one, name)), None) for name in ("is_source", "has_page"))
    return Captures(
        found[::-1][offset : offset + CAPTURES_ON_PAGE], offset, len(found), source, first, CAPTURES_ON_PAGE
    )


def version(backend: Backend, request: Request) -> Response:
    task = partial(_write_version, _url(request), given(request.query_params, "at") or None)
    return backend.in_worker(task, "text/html", page_headers(), "This capture cannot be shown")


def diff(backend: Backend, request: Request) -> Response:
    before, after = (given(request.query_params, name) or None for name in ("before", "after"))
    task = partial(_write_diff, _url(request), before, after)
    return backend.in_worker(task, "text/html", page_headers(), "These captures cannot be compared")


def _url(request: Request) -> str:
    """The URL with its fragment, which names a version."""
    url, mark, fragment = given(request.query_params, "url").partition("#")
    return typed_url(url) + mark + fragment


def _write_version(url: str, at: str | None, store: Store, file: IO[bytes]) -> None:
    timeline = Timeline.of_page(store, url)
    snapshot, pages = timeline.snapshot(at), _pages(timeline)
    number = next((number for number, page in enumerate(pages) if page == snapshot.capture), len(pages))
    context = {
        "snapshot": snapshot,
        "lines": snapshot.text[:MOST_CHARACTERS].splitlines(),
        "left_out": max(0, len(snapshot.text) - MOST_CHARACTERS),
        "source": next((one for one in timeline.captures if one.is_source), None),
        "earlier": pages[:number][-1:],
        "later": pages[number + 1 :][:1],
    }
    file.write(html("version.html", context))


def _write_diff(url: str, before: str | None, after: str | None, store: Store, file: IO[bytes]) -> None:
    timeline = Timeline.of_page(store, url)
    changes = timeline.diff(before, after)
    lines, shown, room = changes.lines, [], MOST_CHARACTERS
    for line in lines:
        if room > 0:
            shown.append(line[:room])
        room -= len(line)
    context = {"diff": changes, "passages": list(passages(shown)), "left_out": max(0, -room), "pages": _pages(timeline)}
    file.write(html("diff.html", context))


def _pages(timeline: Timeline) -> list[CaptureInfo]:
    return [capture for capture in timeline.captures if capture.has_page]


def passages(lines: Sequence[str]) -> Iterator[Pieces]:
    """The lines of a unified diff as paragraphs with the changed words marked. An empty one stands for a gap."""
    for kind, run in groupby(lines, key=lambda line: line[0].replace("+", "-")):
        found = list(run)
        if kind != "-":
            yield from ([] if kind == "@" else [(" ", line[1:])] for line in found)
            continue
        old, new = ([line[1:] for line in found if line[0] == sign] for sign in "-+")
        yield from _compared(old, new)


def _compared(old: list[str], new: list[str]) -> Iterator[Pieces]:
    before, after = (" \n ".join(lines).split(" ") for lines in (old, new))
    if old and new and len(before) + len(after) <= _MOST_WORDS_COMPARED:
        matcher = SequenceMatcher(None, before, after, autojunk=False)
        if matcher.ratio() >= 0.5:
            pieces = []
            for change, start, end, new_start, new_end in matcher.get_opcodes():
                went, came = " ".join(before[start:end]), " ".join(after[new_start:new_end])
                pieces += [(" ", went)] if change == "equal" else [("-", went), ("+", came)]
            yield [piece for piece in pieces if piece[1]]
            return
    yield from ([(sign, line)] for sign, lines in (("-", old), ("+", new)) for line in lines)
