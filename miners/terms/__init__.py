"""Each document's top words and collocations, with their stems, counts and markup."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from ingest.markup import Markup
from ingest.text import Feature, features
from miners.base import Miner
from miners.terms.ranking import top_collocations, top_words
from ontology.errors import Error
from ontology.namespaces import KB
from ontology.rq import rq
from ontology.values import IRI, Row, node

__all__ = ["Terms"]


class Terms(Miner):
    """Lists each document's top words and collocations, with their stems, counts and markup."""

    name = "terms"
    needs = ("language",)
    defaults: ClassVar[Mapping[str, int | bool]] = {"words": 20, "collocations": 10, "ngrams": False}
    reads = rq(__file__, "text")
    writes = rq(__file__, "writes")

    def check_settings(self) -> None:
        for name in ("words", "collocations"):
            if self.settings[name] < 0:
                raise Error(f"the setting terms.{name} must be 0 or more, not {self.settings[name]}")

    def mine(self, document: IRI, evidence: list[Row]) -> Iterator[Row]:
        markup, language = Markup.decode(evidence[0].get("markup", "")), evidence[0].get("language", "")
        text = evidence[0]["text"].replace("İ", "I")  # its lower case would be an i with a second dot
        found = features(_title_and_main(text, markup), language or None, markup)
        language = language.partition("-")[0]
        for term in top_words(found.words, language)[: self.settings["words"]]:
            yield _row("word", *term)
        for term in top_collocations(found.collocations, language)[: self.settings["collocations"]]:
            yield _row("collocation", *term)
        if self.settings["ngrams"]:
            yield from (_row("ngram", ngram, None, counts) for ngram, counts in found.ngrams.items())


def _title_and_main(text: str, markup: Markup) -> str:
    """The text with line breaks in place of its menus and footers, so that the markup's offsets still hold."""
    if not markup.main:
        return text
    parts, done = [], 0
    for start, end in sorted((*markup.title, *markup.main)):
        parts += ["\n" * (start - done), text[max(start, done) : end]]
        done = max(done, end)
    return "".join(parts).ljust(len(text))


def _row(kind: str, form: str, stem: str | None, counts: Feature) -> Row:
    numbers = {name: number for name, number in vars(counts).items() if number}
    return {"has": IRI(KB + kind), "term": node("term", form, stem, counts), "form": form, "stem": stem, **numbers}
