"""The passages of a document that decide its language, each weighted by its markup."""

from collections.abc import Iterator, Sequence

from ingest.markup import Markup, Span

LENGTH = 6000
"""The most characters that are read. A longer text is read at evenly spaced places."""
_PLACES = 12
_LEAST_MAIN = 100
_EXTRA_WEIGHTS = {"title": 2.0, "heading": 1.0, "bold": 0.5, "italic": 0.25}
_EMPHASIS_LENGTH = 200


def passages(text: str, markup: Markup) -> list[tuple[str, float]]:
    """A sample of the main content, or of all the text where that is small, then emphasised text once more."""
    has_main = sum(end - start for start, end in markup.main) >= _LEAST_MAIN
    body = "\n".join(text[start:end] for start, end in markup.main) if has_main else text
    body = "\n".join(dict.fromkeys(body.split("\n")))  # a line that a list repeats, such as "Read more", counts once
    found = [(stretch, 1.0) for stretch in spread(body, LENGTH)]
    for kind, weight in _EXTRA_WEIGHTS.items():
        spans = getattr(markup, kind)
        if has_main and kind != "title":
            spans = [span for span in spans if markup.main[0][0] <= span[0] < markup.main[-1][1]]
        found.append((_opening(text, spans), weight))
    return found


def spread(text: str, length: int) -> Iterator[str]:
    """So many characters of a text, from evenly spaced places."""
    if len(text) <= length:
        yield text
    else:
        for place in range(_PLACES):
            start = place * len(text) // _PLACES
            yield text[start : start + length // _PLACES]


def _opening(text: str, spans: Sequence[Span]) -> str:
    return "\n".join(text[start:end] for start, end in spans[:_PLACES])[:_EMPHASIS_LENGTH]
