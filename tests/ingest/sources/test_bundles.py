import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from base64 import b64encode
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.capture import Capture, Unreadable
from ingest.limits import Limits
from ingest.parser import parse
from ingest.sources.containers import read_file
from ingest.sources.reading import Origin, Reading

BASE = "https://files.example/"


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as package:
        for name, data in members.items():
            package.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def tarred(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as package:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            package.addfile(entry, io.BytesIO(data))
    return out.getvalue()


def found(data, name="file", base=None, **limits):
    return list(read_file(io.BytesIO(data), Origin(name, BASE + name, base=base), Reading(Limits(**limits))))


def outline(results):
    return [each.cause if isinstance(each, Unreadable) else each.url.removeprefix(BASE) for each in results]


def described(capture):
    return parse(capture, limits=Limits()).document


def message(subject="Mercado de Évora", sender="João Sá <joao@a.example>"):
    mail = EmailMessage()
    mail["From"], mail["Subject"], mail["Date"] = sender, subject, "Sat, 02 May 2020 10:00:00 +0000"
    mail.set_content("O mercado reabriu já.\nFrom now on, daily.", charset="iso-8859-1", cte="quoted-printable")
    return mail


PACKERS = [zipped, tarred, lambda members: gzip.compress(tarred(members), mtime=0)]


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_a_compressed_file_is_what_it_holds(compress):
    (capture,) = found(compress(b"# Title\n\n[a](b)"), "notes.md.gz")
    assert described(capture).links[0].target == BASE + "b"
    assert outline(found(compress(b"words " * 500)[:-9])) == ["truncated"]


@pytest.mark.parametrize("pack", PACKERS)
def test_a_bundle_is_read_like_a_folder(pack, record):
    members = {
        "../../up.txt": b"Up",
        "/root.txt": b"Root",
        "__MACOSX/._a": b"",
        "a.warc": record("archived"),
        "inner.zip": zipped({"deep.txt": b"Deep"}),
        "pt/index.html": b"<p>Home",
        "stray.json": b'{"url": "https://a.example/", "text": "A"}',
    }
    expected = ["up.txt", "root.txt", "http://example.org/archived", "inner.zip/deep.txt", "pt/index.html", "pt/"]
    assert outline(found(pack(members), base=BASE)) == [*expected, "stray.json"]
    assert outline(found(pack({"é #.txt": b"A"}), "b")) == ["b/%C3%A9%20%23.txt"]


@pytest.mark.parametrize("pack", [PACKERS[0], PACKERS[2]])
def test_growth_is_limited_over_all_members(pack):
    assert outline(found(pack({f"{n}.txt": b"a" * 40_000 for n in range(5)}), decompressed=100_000)) == ["too large"]


def test_nesting_is_limited():
    data = b"core"
    for _ in range(7):
        data = zipped({"z": data})
    assert outline(found(data)) == ["too deep"]


def test_a_cut_bundle_is_reported():
    members = {"a.txt": b"A", "b.txt": b"B" * 2000}
    assert outline(found(tarred(members)[:1100])) == ["file/a.txt", "truncated"]
    assert outline(found(zipped(members)[:-30])) == ["corrupt"]


def test_a_message_is_its_subject_and_body_and_its_attachments_are_only_themselves():
    mail = message()
    mail.add_alternative('<p>O mercado reabriu já. <a href="https://a.example/m">Mais</a></p>', subtype="html")
    mail.add_attachment('{"url": "https://a.example/", "text": "A"}', filename="../relatório.jsonl")
    mail.add_attachment(message("Forwarded"))
    whole, attached, forwarded = found(mail.as_bytes(), "m")
    document = described(whole)
    assert document.text == "Mercado de Évora\n\nO mercado reabriu já. Mais"
    assert (document.authors, str(document.issued)) == (("João Sá",), "2020-05-02 10:00:00+00:00")
    assert document.links[0].target == "https://a.example/m"
    assert attached.url == BASE + "m/%2Frelat%C3%B3rio.jsonl"
    assert described(forwarded).title == "Forwarded"


def test_a_memo_is_no_mail():
    memo = "From: Ana\nTo: Rui\nSubject: Grapes\n\nThey are ripe."
    assert described(Capture(BASE + "memo.txt", memo.encode())).text == memo


def test_messages_in_a_mailbox_keep_their_addresses():
    def mbox(*subjects):
        bodies = (message(subject).as_bytes().replace(b"\nFrom ", b"\n>From ") for subject in subjects)
        return b"".join(b"From a@a.example Sat May  2 10:00:00 2020\n" + body + b"\n" for body in bodies)

    one, two = found(mbox("One", "Two"))
    assert described(one).text == "One\n\nO mercado reabriu já.\nFrom now on, daily.\n"
    assert found(mbox("Two")) == [two]


def test_a_saved_page_keeps_its_own_address_and_links_from_its_location():
    saved = (
        b'MIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\tboundary="B"\r\n\r\n--B\r\n'
        b"Content-Type: text/html; charset=windows-1252\r\nContent-Transfer-Encoding: quoted-printable\r\n"
        b'Content-Location: https://a.example/pt/\r\n\r\n<title>=C9vora</title><a href=3D"more">Mo=\r\nre</a>\r\n'
        b"--B\r\nContent-Type: text/css\r\n\r\np {}\r\n--B--\r\n"
    )
    (capture,) = found(saved)
    document = described(capture)
    assert (capture.url, document.title, document.problems) == (BASE + "file", "Évora", ())
    assert [(link.target, link.text) for link in document.links] == [("https://a.example/pt/more", "More")]
    assert described(found(saved[:-30])[0]).problems == ("truncated",)


def har(*entries):
    listed = [
        {
            "startedDateTime": "2024-05-06T07:08:09.000+01:00",
            "request": {"method": method, "url": BASE + path},
            "response": {"status": status, "headers": [], **response},
        }
        for method, path, status, response in entries
    ]
    return json.dumps({"log": {"creator": {}, "entries": listed}}).encode()


def test_har_is_an_archive(base, tmp_path):
    page = {"content": {"mimeType": "text/html; charset=latin1", "text": "<p>Évora</p>"}}
    coded = {"content": {"mimeType": "text/plain", "encoding": "base64", "text": b64encode(b"Coded").decode()}}
    data = har(
        ("GET", "a?token=secret", 200, page),
        ("GET", "b", 200, coded),
        ("GET", "old", 301, {"redirectURL": "/a"}),
        ("POST", "login", 200, page),
        ("GET", "gone", 404, page),
        ("GET", "unsaved", 200, {}),
    )
    (tmp_path / "visit.har").write_bytes(data)
    report = base.ingest(tmp_path / "visit.har", workers=1)
    assert (report.failed, report.redirects, report.errors) == (0, 1, 2)
    assert report.skipped == {"HAR entries without content": 1}
    texts = {str(row["doc"]): str(row["text"]) for row in base.query("SELECT ?doc ?text { ?doc kb:text ?text }")}
    assert texts == {BASE + "a": "Évora", BASE + "b": "Coded"}


SAMPLES = [
    *(pack({"a.txt": b"Words", "t.csv": b"id,text\n1,A\n"}) for pack in PACKERS),
    har(("GET", "a", 200, {"content": {"text": "A"}})),
    b"From a Sat May  2 10:00:00 2020\n" + message().as_bytes(),
    b'title;date;text\nA;1/2/2020;"B"\n',
    b'[{"text": "A", "date": "2020-01-02"}]',
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.sampled_from(SAMPLES), st.integers(0, 1600), st.binary(max_size=4))
def test_damage_never_ends_an_ingest(sample, position, noise):
    position %= len(sample)
    results = found(sample[:position] + noise + sample[position + len(noise) :] if noise else sample[:position])
    assert all(isinstance(each, Capture | Unreadable) for each in results)


def test_a_page_behind_stray_http_fields_is_no_mail():
    page = b"MIME-Version: 1.0\nContent-Type: text/html\n\n<title>Old</title><p>Words</p>"
    assert parse(Capture(BASE, page, headers={"content-type": "text/html"}), limits=Limits()).media_type == "text/html"
