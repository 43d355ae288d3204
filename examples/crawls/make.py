"""Writes two small crawls of made-up sites, 2024.warc.gz and 2025.warc.gz, to the working folder."""

import gzip
from base64 import b32encode
from hashlib import sha1
from pathlib import Path
from uuid import NAMESPACE_URL, uuid5

FERRY = "https://harbour.example/ferry"
MARKET = "https://harbour.example/market"
REGATTA = "https://harbour.example/regatta"
FESTIVAL = "https://stage.example/festival"


def page(title: str, *paragraphs: str) -> bytes:
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    menu = '<nav><a href="/">Home</a></nav>'
    return f'<!doctype html><html lang="en"><title>{title}</title>{menu}<main><h1>{title}</h1>{text}</main>'.encode()


def record(url: str, date: str, body: bytes, status: str = "200 OK", *, unchanged_since: str = "") -> bytes:
    """A response or, if the crawler has seen the same bytes before, a revisit that only names them."""
    fields = {
        "WARC-Type": "revisit" if unchanged_since else "response",
        "WARC-Record-ID": f"<{uuid5(NAMESPACE_URL, url + date).urn}>",
        "WARC-Target-URI": url,
        "WARC-Date": date,
        "WARC-Payload-Digest": "sha1:" + b32encode(sha1(body, usedforsecurity=False).digest()).decode(),
        "Content-Type": "application/http; msgtype=response",
    }
    if unchanged_since:
        fields["WARC-Profile"] = "http://netpreserve.org/warc/1.1/revisit/identical-payload-digest"
        fields |= {"WARC-Refers-To-Target-URI": url, "WARC-Refers-To-Date": unchanged_since}
        body = b""
    block = f"HTTP/1.1 {status}\r\nContent-Type: text/html; charset=utf-8\r\n\r\n".encode() + body
    header = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return gzip.compress(f"WARC/1.1\r\n{header}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n")


def ferry(*timetable: str) -> bytes:
    route = "The ferry crosses the river in Porto, Portugal, and takes foot passengers and bicycles."
    return page("The river ferry", route, *timetable)


market = page("The fish market", "The fish market of Porto, Portugal, opens at dawn. Half of Porto shops there.")
regatta = page("The regatta", "Twelve old wine boats will race through Porto in June, and the quay will be closed.")
festival = page(
    "A festival in Edinburgh",
    "Every August the theatres of Edinburgh, Scotland, fill with companies from all over the world.",
    f'This year one play is set on <a href="{FERRY}">a river ferry</a>.',
)
FIRST, SECOND = "2024-05-06T09:00:00Z", "2025-05-05T09:00:00Z"
CRAWLS = {
    "2024.warc.gz": [
        record(FERRY, FIRST, ferry("It leaves every twenty minutes, and a ticket costs two euros.")),
        record(MARKET, FIRST, market),
        record(REGATTA, FIRST, regatta),
    ],
    "2025.warc.gz": [
        record(FERRY, SECOND, ferry("It leaves every hour, and a ticket costs three euros.", "Dogs travel free.")),
        record(MARKET, SECOND, market, unchanged_since=FIRST),
        record(REGATTA, SECOND, page("Not found"), "404 Not Found"),
        record(FESTIVAL, SECOND, festival),
    ],
}

for name, records in CRAWLS.items():
    Path(name).write_bytes(b"".join(records))
    print(f"{name}: {len(records)} records")
