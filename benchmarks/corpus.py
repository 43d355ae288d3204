"""Writes a WARC of any number of distinct pages, made by varying the shared ones.

    python benchmarks/corpus.py 5000 pages.warc.gz [--start 0] [--shared ../shared] [--largest BYTES]

Page N is always the same page. The real pages are taken in turn, and each 20 variants of one make a site, whose pages
share its menus. A variant has its own URL, a third of the words of its paragraphs changed, some links of its own, and
links to five other pages of the corpus. --largest leaves out the real pages above a size, for a shorter run.
"""

import argparse
import gzip
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from ingest.capture import Capture
from ingest.limits import Limits
from ingest.sources import read

PAGES_ON_SITE = 20
_PARAGRAPH = re.compile(rb"(<p[ >][^<]{0,200}?>|<p>)([^<]{40,})")
_WORD = re.compile(rb"(?<= )[a-z]{3,12}(?= )")
_HREF = re.compile(rb'(<a [^>]{0,300}?href="[^"#?]{1,300})"')


def real_pages(shared: Path) -> list[Capture]:
    captures = read(shared / "data/pages/pages.warc.gz", base_url=None, limits=Limits(), skip=None)
    return [capture for capture in captures if isinstance(capture, Capture)]


def host(number: int, real: Sequence[Capture]) -> str:
    return f"site{number % len(real)}-{number // len(real) // PAGES_ON_SITE}.example"


def variant(number: int, real: Sequence[Capture]) -> tuple[str, bytes]:
    """The URL and HTML of page `number`."""
    chance, source = random.Random(number), real[number % len(real)]
    body = source.body.replace((urlsplit(source.url).hostname or "?").encode(), host(number, real).encode())
    words = _WORD.findall(body) or [b"word"]

    def reword(paragraph: re.Match[bytes]) -> bytes:
        return paragraph[1] + _WORD.sub(
            lambda w: chance.choice(words) if chance.random() < 1 / 3 else w[0], paragraph[2]
        )

    body = _PARAGRAPH.sub(reword, body)
    body = _HREF.sub(lambda link: link[1] + b'?v=%d"' % number if chance.random() < 0.15 else link[0], body)
    others = (chance.randrange(max(1, number)) for _ in range(5))
    links = "".join(f'<a href="https://{host(n, real)}/page/{n}">page {n}</a> ' for n in others)
    head, end, tail = body.rpartition(b"</p>")
    return f"https://{host(number, real)}/page/{number}", head + f" See {links}".encode() + end + tail


def record(number: int, url: str, content_type: str, body: bytes) -> bytes:
    block = f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\n\r\n".encode() + body
    header = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2026-01-01T00:00:00Z\r\n"
        f"WARC-Record-ID: <urn:page:{number}>\r\nContent-Type: application/http; msgtype=response\r\n"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return gzip.compress(header.encode() + block + b"\r\n\r\n", compresslevel=1, mtime=0)


def records(start: int, count: int, real: Sequence[Capture]) -> Iterator[bytes]:
    for number in range(start, start + count):
        url, body = variant(number, real)
        yield record(number, url, real[number % len(real)].headers["content-type"], body)


def write(path: Path, count: int, shared: Path, start: int = 0, largest: int | None = None) -> Path:
    real = [page for page in real_pages(shared) if largest is None or len(page.body) <= largest]
    with path.open("wb") as file:
        file.writelines(records(start, count, real))
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("count", type=int)
    parser.add_argument("output", type=Path)
    parser.add_argument("--start", type=int, default=0)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--largest", type=int)
    options = parser.parse_args()
    write(options.output, options.count, options.shared, options.start, options.largest)
