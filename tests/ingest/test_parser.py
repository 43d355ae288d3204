import json
import os
import subprocess
import sys
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest import parser
from ingest.capture import Capture
from ingest.converters import registry
from ingest.limits import Limits
from ontology.errors import DocumentError, Error

URL = "https://example.org/page"
TEXT = "A vindima na Régua\n\nAs uvas estão maduras, e a população já começou a colhê-las.\n"


def parse(body, url=URL, **fields):
    return parser.parse(Capture(url, body, **fields), limits=Limits(size=10_000))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_text_files_as_people_save_them(encoding, newline):
    document = parse(TEXT.replace("\n", newline).encode(encoding)).document
    assert (document.text, document.title) == (TEXT, "A vindima na Régua")
    assert document.markup.ends == (18, len(TEXT) - 1)


@pytest.mark.parametrize(("charset", "text"), [('"KOI8-R"', "При"), ("no-such", "Pri")])
def test_the_servers_charset(charset, text):
    assert (
        parse(text.encode("koi8-r"), headers={"content-type": f"text/plain; charset={charset}"}).document.text == text
    )


@given(st.lists(st.sampled_from([*"aA.# \r\n\t\0\ufeff\u2028😀", "<html>"])).map("".join))
def test_text_from_json_lines_is_kept_unchanged(text):
    document = parse(text.encode(), media_type="text/plain").document
    assert document.text == text
    assert all(0 < end <= len(text) for end in document.markup.ends)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("\n  Harvest report \nThe grapes are in.", "Harvest report"),
        ("The grapes came in\nearly this year.", None),
        ("They came early.\nAll were glad.", None),
        ("Dear Ana,\n\nThe grapes are in.", None),
        ("-----\n\nText", None),
        ("word " * 50, None),
    ],
)
def test_the_first_line_is_the_title_where_it_looks_like_one(text, title):
    assert parse(text.encode()).document.title == title


def test_markdown():
    document = parse(b'# Wine\nSee [Porto](porto_(city) "x") ![no](a.png)', URL + ".md").document
    assert document.title == "Wine"
    assert [(link.target, link.text) for link in document.links] == [("https://example.org/porto_(city)", "Porto")]


def test_markdown_code_and_links_that_lead_nowhere():
    text = b"```sh\n# comment\n[a](b)\n```\n# Wine\n[x](#a) [y](javascript:go())\n~~~\n# never closed"
    document = parse(text, URL + ".md").document
    assert ([document.text[start:end] for start, end in document.markup.heading], document.links) == (["Wine"], ())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_outranks_the_servers_charset(encoding):
    assert parse(TEXT.encode(encoding), headers={"content-type": "text/plain; charset=latin1"}).document.text == TEXT


@pytest.mark.parametrize(
    ("limit", "error"), [({"size": -1}, Error), ({"seconds": 0}, Error), ({"nesting": "x"}, TypeError)]
)
def test_a_limit_is_a_positive_number(limit, error):
    with pytest.raises(error, match=next(iter(limit))):
        Limits(**limit)


def test_any_other_file_gets_its_type_size_and_digest():
    parsed = parse(b"GIF89a\0\0", "HTTPS://Example.org:443/a/../page#top")
    assert parsed.document.text == ""
    assert f'<{URL}> <http://purl.org/dc/terms/format> "image/gif"'.encode() in parsed.nquads
    assert b"sha256:" + sha256(b"GIF89a\0\0").hexdigest().encode() in parsed.nquads
    assert b'#size> "8"' in parsed.nquads


@pytest.mark.parametrize(
    ("body", "url", "cause"),
    [
        (b"x", "no scheme", "invalid URL"),
        (b"x", "URN:webcat:graph:geo", "invalid URL"),
        (b"x" * 10_001, URL, "too large"),
    ],
    ids=["relative", "reserved", "large"],
)
def test_refusals(body, url, cause):
    with pytest.raises(DocumentError, match=cause):
        parse(body, url)


@pytest.fixture
def install(tmp_path, monkeypatch, request):
    """Installs a package whose converter, for plain text, has the given body."""

    def install(body):
        module = f"plugin_{tmp_path.name}"
        (tmp_path / f"{module}.py").write_text(
            f"import kb\nclass Mine(kb.Converter):\n    media_types = ('text/plain',)\n    {body}\n"
        )
        (metadata := tmp_path / "mine-1.dist-info").mkdir()
        (metadata / "METADATA").write_text("Name: mine\nVersion: 1\n")
        (metadata / "entry_points.txt").write_text(f"[{registry.GROUP}]\nzzz = {module}:Mine\n")
        monkeypatch.syspath_prepend(tmp_path)
        registry.installed.cache_clear()
        request.addfinalizer(registry.installed.cache_clear)

    return install


def test_a_users_converter_wins_and_changes_the_version(install):
    before = parser.version()
    install("def convert(self, content): return kb.Document(text='mine', links=(kb.Link('a b'), kb.Link('http://')))")
    document = parse(b"text").document
    assert (document.text, [link.target for link in document.links]) == ("mine", ["https://example.org/a%20b"])
    assert len({before, parser.version(), parser.version(lean=True)}) == 3


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("'text'", "must return a kb.Document"),
        ("kb.Document(authors='Ana')", "Mine's authors must be a tuple of str"),
        ("kb.Document(text=b'Ana')", "Mine's text must be of type str"),
        ("kb.Document(properties=(('colour', 'red'),))", "'colour'.*must be a full IRI"),
        ("kb.Document(properties=(('urn:colour', ['red']),))", "a list cannot be written"),
        ("kb.Document(markup=kb.Markup(ends=(9,)))", "must lie within its text"),
    ],
)
def test_a_crash_fails_one_document(install, result, message):
    install(f"def convert(self, content): return {result}")
    with pytest.raises(DocumentError, match=f"converter crashed.*{message}"):
        parse(b"text")


def test_a_users_converter_may_give_relative_urls(install):
    fields = "images=[kb.Image('i')], scripts=['s'], style_sheets=['c'], embeds=['e']"
    install(f"def convert(self, content): return kb.Document({fields})")
    found = parse(b"text").document
    urls = [found.images[0].url, *found.scripts, *found.style_sheets, *found.embeds]
    assert urls == [f"https://example.org/{name}" for name in "isce"]


def test_the_header_finds_a_converter_where_the_bytes_tell_nothing(install):
    install("media_types = ('text/calendar',)\n    def convert(self, c): return kb.Document(title=c.media_type)")
    served = {"content-type": "Text/Calendar; charset=utf-8"}
    assert parse(b"BEGIN:VCALENDAR", headers=served).document.title == "text/calendar"
    assert parse(b"<title>Gone</title>", headers=served).document.title == "Gone"
    assert parse(b"Not found", headers={"content-type": "application/pdf"}).document.text == "Not found"


def test_a_broken_plug_in_is_named(install):
    install("import no_such_library")
    with pytest.raises(Error, match=r"converter zzz .*no_such_library.*uninstall the package mine"):
        parser.version()


def test_the_example_plug_in_installs_and_runs(examples, tmp_path, cli):
    pytest.importorskip("hatchling", reason="building a package with no network needs hatchling")
    offline = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--target", tmp_path / "site"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, examples / "plugins" / "converter"], check=True)
    (tmp_path / "wine.gmi").write_text("# Wine\n=> porto.gmi About Porto\n")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    cli("ingest", tmp_path / "wine.gmi", "--base-url", "https://example.org/", "--workers", 1, env=environment)
    query = "SELECT * { ?doc dcterms:format ?type ; dcterms:title ?title ; dcterms:references ?target }"
    (row,) = json.loads(cli("query", query, "--format", "json").stdout)["results"]["bindings"]
    values = [row[name]["value"] for name in ("type", "title", "target")]
    assert values == ["text/gemini", "Wine", "https://example.org/porto.gmi"]


def test_no_password_or_cookie_is_described():
    url = "https://ana:s3cret@a.example/p"
    page = f"""<base href="{url}"><meta http-equiv="Set-Cookie" content="id=s3cret">
        <meta http-equiv="refresh" content="5; url={url}2"><meta property="og:url" content="{url}">
        <meta name="description" content="See {url}."><link rel=canonical href="{url}3"><a href="q">q</a><img src=i>
        <script type="application/ld+json">{{"@id": "{url}#it", "{url}#name": "{url}"}}</script>
        <p itemscope itemtype="{url}#T"><a itemprop=url href="{url}4">x</a><p about="{url}5" typeof="{url}6">"""
    quads = parser.parse(Capture(url, page.encode(), media_type="text/html"), limits=Limits()).nquads.decode()
    assert "s3cret" not in quads
    assert '<https://a.example/p#it> <https://a.example/p#name> "https://a.example/p"' in quads
    assert '"refresh: 5; url=https://a.example/p2"' in quads


@pytest.mark.parametrize(
    ("charset", "written", "sent"),
    [("iso-8859-1", "Évora", "%C9vora"), ("cp1251", "&#1078;&#26085;", "%E6%26%2326085%3B"), ("utf-8", "É", "%C3%89")],
)
def test_a_links_query_is_encoded_as_its_page_is(charset, written, sent):
    body = f'<p><a href="/&eacute;?q={written}">x</a>'.encode(charset)
    capture = Capture(URL, body, headers={"content-type": f"text/html; charset={charset}"})
    (link,) = parser.parse(capture, limits=Limits()).document.links
    assert link.target == f"https://example.org/%C3%A9?q={sent}"


@pytest.mark.parametrize(("body", "count"), [(b"<p>l\xf8rdag", 1), ("<p>\ufffd ø".encode(), 0), (b"<p>&#xFFFD;", 0)])
def test_bytes_that_the_charset_forbids_are_flagged(body, count):
    capture = Capture(URL, body, headers={"content-type": "text/html; charset=utf-8"})
    problems = parser.parse(capture, limits=Limits()).document.problems
    assert [problem.partition(":")[0] for problem in problems] == ["wrong encoding"] * count
