"""The language of a document, and of the fragments of a mixed one."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from ingest.markup import Markup
from miners.base import Miner
from miners.language.declared import tag_of
from miners.language.fragments import LONGEST_TEXT, find_fragments
from miners.language.methods import METHODS, combined, identify
from miners.language.sample import passages
from ontology.errors import Error
from ontology.gazetteer import DATA
from ontology.rq import rq
from ontology.values import IRI, Row, node

__all__ = ["Language", "guess_language"]


def guess_language(text: str) -> str | None:
    """The BCP 47 tag of a text's language, such as `de` or `pt-BR`, or None where there is too little text to tell."""
    return identify(passages(text, Markup()), combined)


class Language(Miner):
    """Tags each document, and each fragment of a mixed one, with its language."""

    name = "language"
    version = "3"
    defaults: ClassVar[Mapping[str, str | bool]] = {"method": "combined", "fragments": True}
    data_files = (DATA / "words-en.marisa",)
    reads = rq(__file__, "text")
    writes = rq(__file__, "writes")

    def check_settings(self) -> None:
        if (method := self.settings["method"]) not in METHODS:
            raise Error(f"the miner language has no method {method!r}; choose {' or '.join(METHODS)}")

    def mine(self, document: IRI, evidence: list[Row]) -> Iterator[Row]:
        text, markup = evidence[0]["text"], Markup.decode(evidence[0].get("markup", ""))
        method = METHODS[self.settings["method"]]
        # Of several declarations, the most specific: pt-BR before pt.
        hints = sorted(filter(None, (tag_of(str(row["declared"])) for row in evidence if "declared" in row)))
        language = identify(passages(text, markup), method, max(hints, key=len, default=None))
        if language is None:
            return
        yield {"language": language}
        for part in find_fragments(text, markup.ends, language, method) if self.settings["fragments"] else ():
            fragment = node(document, "fragment", part.start, part.end, part.language)
            yield {"fragment": fragment, "start": part.start, "end": part.end, "tag": part.language}
        if self.settings["fragments"] and len(text) > LONGEST_TEXT:
            yield {"truncated": True}
