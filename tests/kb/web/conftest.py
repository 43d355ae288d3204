import io
import json
import shutil
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from warcio.warcwriter import WARCWriter

ATTACK = "<img src=x onerror=alert(1)></title></script>'\""
ESCAPED = ATTACK.replace("<", "&lt;").replace('"', "&quot;")
CLAIMS = {"@context": "https://schema.org", "@id": "javascript:alert(2)", "name": ATTACK, "author": {"name": "Ana"}}
PORTO = (
    "Porto is the second city of Portugal. In Porto the cellars line the river, and visitors come to Porto for wine."
)
PAGES = {
    "https://news.example/porto": f"""<title>Wine cellars of Porto</title><meta name=author content="Ana Reis">
        <meta property=article:published_time content=2021-05-04><h1>Wine cellars of Porto</h1>
        <p>🍷🍷 {PORTO} The mayor, Rui Moreira, opened them on 4 May 2021 at a cost of €3 million.
        <p>Read about <a href=https://other.example/munich>the beer</a> and <a href=https://far.example/>more</a>.""",
    "https://other.example/munich": """<title>Bier in München</title><p>München ist die Hauptstadt von Bayern. In
        München wird seit Jahrhunderten Bier gebraut, und viele Gäste kommen deshalb jedes Jahr nach München.""",
    "https://news.example/lisbon": f"""<title>Trams of Lisbon</title><p>Lisbon is the capital of Portugal. The trams of
        Lisbon climb its hills, and people in Lisbon drink their wine at the top, far from Porto.</p>
        <nav>{"".join(f"<a href=/menu/{n}>menu</a> " for n in range(60))}</nav>""",
    "https://hostile.example/": f"""<title>=1+1 {ESCAPED}</title><meta name=author content="{ESCAPED}">
        <link rel=canonical href="javascript:alert(3)"><meta property=og:image content="https://far.example/x.png">
        <script type=application/ld+json>{json.dumps(CLAIMS).replace("</", "<" + chr(92) + "/")}</script>
        <p>Hostile {ESCAPED} {"w" * 400} <a href="javascript:alert(4)">{ESCAPED}</a>
        <a href="data:text/html,x">data</a> <a href="https://news.example/porto">{ESCAPED}</a>""",
}
RECORDS = [
    *({"url": url, "html": html} for url, html in PAGES.items()),
    {"url": "javascript:alert(5)", "text": "A hostile address."},
    *({"url": f"https://copies.example/{n}", "text": "One and the same short note about pottery."} for n in (1, 2)),
    *({"url": f"https://lists.example/{n}", "text": f"Ledger {n}"} for n in range(25)),
]


def story(town, state, words):
    return f"The mayor of {town}, {state}, said that the market of {town} will sell {words}. People in {town} agree."


NAMED = "Dr. José Núñez of Acme Corporation spoke."
STORIES = {
    "city": story("New York City", "New York", "pears") + f" {NAMED}",
    "bronx": story("the Bronx", "New York", "plums") + f" {NAMED}",
    "newark": story("Newark", "New Jersey", "figs"),
    "hawaii": story("Honolulu", "Hawaii", "pineapples"),
    "texas": story("Paris", "Texas", "cattle"),
    "nation": "The United States will vote. Across the United States, Americans say that the United States is ready.",
}
RECORDS += [{"url": f"https://us.example/{name}", "text": text} for name, text in STORIES.items()]
RECORDS.append({"url": "https://mirror.example/newark", "text": STORIES["newark"]})

MENU, MOVED, AWAY, GONE = (f"https://cafe.example/{name}" for name in ("menu", "moved", "away", "gone"))


def menu(dish):
    links = "".join(f"<a href={url}>{url.rpartition('/')[2]}</a> " for url in (MOVED, AWAY, GONE))
    text = f"<title>Menu</title><p>Today the kitchen serves {dish} with bread, and it closes at nine. See {links}"
    return 200, "Content-Type: text/html", text


CRAWLS = {
    "old": {(MENU, "2019-03-04"): menu("sardines"), (MENU, "2019-05-04"): menu("sardines")},
    "new": {
        (MENU, "2021-07-08"): menu("lentils"),
        (MENU, "2021-08-08"): (503, "Content-Type: text/html", "<p>Busy."),
        (MOVED, "2021-07-08"): (301, "Location: https://news.example/porto", ""),
        (AWAY, "2021-07-08"): (302, "Location: https://far.example/away", ""),
        (GONE, "2021-07-08"): (404, "Content-Type: text/html", "<p>No."),
    },
}


class Answer(NamedTuple):
    status: int
    headers: object
    text: str


@pytest.fixture(scope="session")
def attack():
    """Text that would run if it were ever taken for markup."""
    return ATTACK


@pytest.fixture(scope="session")
def crawl():
    """Ingests two crawls of a few URLs, from archives in a folder."""

    def ingest(base, folder, **options):
        for name, responses in CRAWLS.items():
            with (folder / f"{name}.warc").open("wb") as file:
                writer = WARCWriter(file, gzip=False)
                for (url, day), (status, header, body) in responses.items():
                    message = f"HTTP/1.1 {status} X\r\n{header}\r\n\r\n{body}".encode()
                    headers = {"WARC-Date": f"{day}T10:00:00Z"}
                    payload = io.BytesIO(message), len(message)
                    writer.write_record(writer.create_warc_record(url, "response", *payload, warc_headers_dict=headers))
            base.ingest(folder / f"{name}.warc", collection=name, workers=1, **options)

    return ingest


@pytest.fixture(scope="package")
def site(tmp_path_factory, new_base, crawl):
    """The address of a server of a few mined pages."""
    folder = tmp_path_factory.mktemp("web")
    (folder / "pages.jsonl").write_text("".join(json.dumps(record) + "\n" for record in RECORDS))
    base = new_base(folder / "store")
    base.ingest(folder / "pages.jsonl", workers=1, collection="spring")
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4\nnothing more")
    base.ingest(folder / "broken.pdf", base_url="https://a.example/", workers=1)
    crawl(base, folder, versions=True)
    base.mine(workers=1)
    base.update_index()
    with base.serve(workers=2) as url:
        yield url


@pytest.fixture(scope="session")
def get():
    opener = build_opener(ProxyHandler({}))

    def fetch(url, accept="*/*", /, **parameters):
        request = Request(url + ("?" + urlencode(parameters) if parameters else ""), headers={"accept": accept})
        try:
            response = opener.open(request, timeout=120)
        except HTTPError as error:
            response = error
        with response:
            return Answer(response.status, response.headers, response.read().decode())

    return fetch


@pytest.fixture(scope="module")
def browser(site):
    """A profile that can reach no other host. It ends with its module, as Playwright keeps an event loop running."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH")
    quiet = ["background-networking", "component-update", "sync", "quic", "gpu"]
    flags = [*(f"--disable-{name}" for name in quiet), "--no-proxy-server"]
    flags.append("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    with (
        playwright.sync_playwright() as driver,
        driver.chromium.launch(executable_path=chromium, args=flags) as process,
    ):
        profile = process.new_context(base_url=site, has_touch=True)
        profile.set_default_timeout(15_000)
        yield profile


@pytest.fixture
def page(browser):
    """A tab that fails its test on a request to another host, a dialog, a script's error or a breach of the policy."""
    faults = []
    with browser.new_page() as tab:
        tab.on(
            "request",
            lambda request: request.url.startswith(("http://127.0.0.1:", "blob:")) or faults.append(request.url),
        )
        tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        yield tab
    assert faults == []
