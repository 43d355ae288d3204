"""Made-up pages, which teach what the labelled sets lack: small and plain pages, and the parts of a story to keep."""

import re
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

_TAG = re.compile(r"<[^>]*>")


class Part(NamedTuple):
    """A piece of a page, and whether its text is main text."""

    html: str
    is_main: bool = False


def made_up_pages(count: int, seed: int) -> Iterator[tuple[str, str]]:
    """The HTML and the main text of each page."""
    writer = _Writer(seed)
    for _ in range(count):
        parts = writer.page()
        main = (_TAG.sub("\n", part.html) for part in parts if part.is_main)
        yield "".join(part.html for part in parts), "\n".join(main)


class _Writer(Random):
    def page(self) -> list[Part]:
        title = self.words(1, 8)
        headline = [Part(f"<h1>{title}</h1>", True)] if self.random() < 0.75 else []
        if headline and self.random() < 0.3:
            summary = [Part(f"<p>{self.sentences(1)}</p>", True)] * self.choice([0, 1, 1])
            byline = Part(f"<p>{self.choice([f'{self.randint(2, 20)} min', f'By {self.words(2, 2).title()}'])}</p>")
            headline = [Part("<header>"), *headline, *summary, byline, Part("</header>")]
        story = self.choices([self.story, self.note, self.digest, self.directory], [12, 5, 1, 1])[0]()
        tag = self.choice(
            ["article", "main", "div", "div", "div itemprop=articleBody", "div class=entry-content", "section", ""]
        )
        before, after = ([Part(f"<{tag}>")], [Part(f"</{tag.split()[0]}>")]) if tag else ([], [])
        content = [*headline, *before, *story, *after] if self.random() < 0.4 else [*before, *headline, *story, *after]
        if headline and self.random() < 0.12:  # a page that scrolls on into other stories
            body = f"<div class='{self.choice(['post-body', ''])}'>"
            content = [Part("<article>"), *headline, Part(body), *self.story(), Part("</div></article>")]
            for _ in range(self.randint(1, 3)):
                paragraphs = "".join(f"<p>{self.sentences(2)}</p>" for _ in range(self.randint(1, 10)))
                above = self.choice(["", self.links(5, 60)]), self.choice(["", self.subheading()])
                content.append(Part(f"{above[0]}<article>{above[1]}{body}{paragraphs}</div></article>"))
        menu = self.choice(["", f"<nav>{self.links(2, 8)}</nav>", f"<div>{self.links(3, 12)}</div>"])
        if self.random() < 0.15:
            content = [Part(f"<table><tr><td>{self.links(4, 15)}</td><td>"), *content, Part("</td></tr></table>")]
        extras = (self.comments, self.teasers, self.sidebar, self.footer)
        rest = [extra() for extra in extras if self.random() < 0.25]
        return [Part(f"<title>{title}</title>{menu}"), *content, *map(Part, rest)]

    def story(self) -> list[Part]:
        longest = self.choice([1, 1, 2, 4])
        parts = [Part(f"<p>{self.sentences(longest)}</p>", True) for _ in range(self.randint(2, 10))]
        kept = [self.link_list, self.infobox, self.subheading, self.items, self.short_line]
        dropped = [self.gallery, self.player, self.caption, self.pointer, self.sharing, self.teasers]
        for _ in range(self.choice([0, 1, 1, 2, 3])):
            make = self.choice(kept + dropped)
            places = (0, len(parts) - 1) if make == self.infobox else (1, len(parts) - (make in kept))
            parts.insert(self.randint(*places), Part(make(), make in kept))
        if self.random() < 0.1:
            teasers = "".join(f"<p>{self.choice([self.words(4, 9), self.link(4, 9)])}.</p>" for _ in range(3))
            parts.append(Part(f"<h3>{self.choice(['Related posts', 'You may also like'])}</h3>{teasers}"))
        elif self.random() < 0.15:
            refrain = Part(f"<p>{self.sentences(1)}</p>", True)
            for _ in range(self.randint(2, 4)):
                parts.insert(self.randint(1, len(parts)), refrain)
        return parts

    def note(self) -> list[Part]:
        tag = self.choice(["p", "p", "p", "div"])
        lines = (
            self.choice([self.words(1, 8), self.words(2, 9) + ".", self.sentences(2)])
            for _ in range(self.randint(1, 5))
        )
        return [Part(f"<{tag}>{line}</{tag}>", True) for line in lines]

    def digest(self) -> list[Part]:
        parts = []
        for _ in range(self.randint(2, 5)):
            paragraphs = "".join(f"<p>{self.sentences(2)}</p>" for _ in range(self.randint(2, 5)))
            parts += [Part(f"<h2>{self.link(3, 8)}</h2>{paragraphs}", True), Part("<p><a href=/c>Comments (2)</a></p>")]
        return parts

    def directory(self) -> list[Part]:
        items = "".join(f"<li>{self.link(3, 8)}</li>" for _ in range(self.randint(15, 60)))
        return [Part(f"<p>{self.words(3, 15)}.</p><ul>{items}</ul>", True)]

    def link_list(self) -> str:
        tag, longest = self.choice(["ul", "ul", "ol"]), self.choice([1, 3, 7])
        items = "".join(f"<li>{self.link(1, longest)}</li>" for _ in range(self.randint(2, 8)))
        lead = self.choice([f"<p>{self.words(4, 14)}:</p>", f"<p>{self.words(4, 14)}:</p>", self.subheading(), ""])
        return f"{lead}<{tag}>{items}</{tag}>"

    def infobox(self) -> str:
        values = [
            self.choice([self.link(1, 3), self.words(1, 4), str(self.randint(1, 99_999))])
            for _ in range(self.randint(2, 10))
        ]
        if self.random() < 0.25:
            return "<dl>" + "".join(f"<dt>{self.words(1, 2)}</dt><dd>{value}</dd>" for value in values) + "</dl>"
        rows = "".join(f"<tr><th>{self.words(1, 2)}</th><td>{value}</td></tr>" for value in values)
        return f"<table class='{self.choice(['infobox', ''])}'>{rows}</table>"

    def subheading(self) -> str:
        return f"<h2>{self.words(1, 6)}</h2>"

    def items(self) -> str:
        return "<ul>" + "".join(f"<li>{self.words(1, 8)}</li>" for _ in range(self.randint(2, 7))) + "</ul>"

    def short_line(self) -> str:
        return f"<p>{self.words(2, 6)}.</p>"

    def gallery(self) -> str:
        tag, count = self.choice(["p", "div", "span"]), self.randint(2, 6)
        slides = (
            f"<div><img><div>{n + 1} / {count}</div><{tag}>{self.sentences(1)}</{tag}></div>" for n in range(count)
        )
        return f"<div class=gallery>{''.join(slides)}</div>"

    def player(self) -> str:
        tag = self.choice(["p", "div"])
        labels = "".join(f"<{tag}>{self.words(1, 9)}</{tag}>" for _ in range(self.randint(1, 5)))
        return f"<div class=player>{labels}</div>"

    def caption(self) -> str:
        return f"<figure><img><figcaption>{self.choice([self.words(3, 9), self.sentences(1)])}</figcaption></figure>"

    def pointer(self) -> str:
        return f"<p>{self.choice(['Read more:', 'Related:'])} {self.choice([self.link(4, 10), self.words(4, 10)])}</p>"

    def sharing(self) -> str:
        return f"<div class=share>{self.choice([self.words(2, 7), self.links(2, 4)])}</div>"

    def teasers(self) -> str:
        name, heading = self.choice([("related", ""), ("teaser", ""), ("", "<h3>Related articles</h3>")])
        cards = (f"<div><h3>{self.link(4, 9)}</h3><p>{self.sentences(1)}</p></div>" for _ in range(self.randint(1, 4)))
        return f"<div class='{name}'>{heading}{''.join(cards)}</div>"

    def comments(self) -> str:
        entry = self.choice(["<div class=comment><p>{}</p></div>", "<p>{}</p>"])
        return f"<div id=comments>{''.join(entry.format(self.sentences(2)) for _ in range(self.randint(1, 9)))}</div>"

    def sidebar(self) -> str:
        return self.choice(
            [f"<aside><p>{self.sentences(2)}</p></aside>", f"<div>{self.links(4, 14)}</div>", self.links(8, 40)]
        )

    def footer(self) -> str:
        return self.choice(["<footer>{}</footer>", "<div>© {}</div>"]).format(self.words(2, 9))

    def links(self, least: int, most: int) -> str:
        links = [self.link(1, 3) for _ in range(self.randint(least, most))]
        return self.choice([" | ".join(links), "<br>".join(links), *2 * [f"<ul><li>{'<li>'.join(links)}</ul>"]])

    def link(self, least: int, most: int) -> str:
        return f"<a href=/a>{self.words(least, most)}</a>"

    def sentences(self, most: int) -> str:
        sentences = (
            self.words(8, 20) + self.choice(["", f", {self.words(3, 12).lower()}"])
            for _ in range(self.randint(1, most))
        )
        return ". ".join(sentences) + "."

    def words(self, least: int, most: int) -> str:
        words = [
            "".join(self.choices("aeioubdklmnprst", k=self.randint(2, 8))) for _ in range(self.randint(least, most))
        ]
        share = self.choice([0, 0, 0.1, 0.3])
        return " ".join(word.title() if n == 0 or self.random() < share else word for n, word in enumerate(words))
