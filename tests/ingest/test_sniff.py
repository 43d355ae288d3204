import gzip
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.sniff import media_type


@pytest.mark.parametrize(
    ("body", "header", "name", "expected"),
    [
        (b"%PDF-1.7\n", "text/html", "a.html", "application/pdf"),
        (b"Warning: x\n%PDF-1.4\n1 0 obj", None, "", "application/pdf"),
        (b"A PDF starts with %PDF-1.4 and ends", None, "", "text/plain"),
        (b"\x89PNG\r\n\x1a\n", "text/html", "", "image/png"),
        (bytes(range(256)), "text/html", "", "application/octet-stream"),
        (b"7z\xbc\xaf\x27\x1c\0\4\0\0", None, "", "application/x-7z-compressed"),
        (gzip.compress(b"<html>", mtime=0), None, "", "application/gzip"),
        (b"", "text/html", "", "application/x-empty"),
        (b"\n<!-- x --><!doctype HTML>Hi", "image/png", "a.txt", "text/html"),
        (b'<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml">', "application/xhtml+xml", "", "text/html"),
        (b"<p>Hi\0\0\0\0", None, "", "text/html"),
        ("<p>Olá".encode("utf-16"), None, "", "text/html"),
        (b"This is <B>bold</b>", None, "", "text/html"),
        (b"Line<br>line", None, "A.HTM", "text/html"),
        (b"Write <b>bold</b> like so", None, "a.txt", "text/plain"),
        (b"Only words", "text/html", "", "text/plain"),
        (b"BMW and GIF are words. FWS too.", None, "", "text/plain"),
        (b'<p align="center">Logo</p>\n# Title', None, "README.md", "text/markdown"),
        (b'document.write("<p>a</p>")', "application/x-javascript; charset=x", "", "text/javascript"),
        (b"a { color: red }", "text/plain", "a.css", "text/css"),
        (b'{"a": "<p>b</p>"}', "text/html", "", "application/json"),
        (b'[{"@id": "a"}]', "application/json", "", "application/ld+json"),
        (b"[1] A footnote", None, "", "text/plain"),
        (b'<?xml version="1.0"?><rss version="2.0">', "text/html", "", "application/rss+xml"),
        (b'<svg xmlns="http://www.w3.org/2000/svg">', None, "", "image/svg+xml"),
        (b"<urlset><url/></urlset>", None, "", "application/xml"),
        (b"# x\nPREFIX a: <http://a/>\na:b a:c a:d . a:cut", "text/plain", "", "text/turtle"),
        (b"PREFIX a: <http://a/>\nSELECT * {}", None, "", "text/plain"),
        (b"<http://a/> <http://b/> <http://c/> .", None, "", "application/n-triples"),
        (b"<#a> <#b> <#c> .", None, "", "text/turtle"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "application/msword", "", "application/msword"),
    ],
)
def test_the_bytes_decide(body, header, name, expected):
    assert media_type(body, header=header, url=f"https://example.org/{name}") == expected


@given(
    st.sampled_from([b"", b"<", b"PK\3\4", b"\xff\xfe", b"@prefix ", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"]), st.binary()
)
def test_anything_has_a_type(start, rest):
    assert media_type(start + rest).count("/") == 1


@pytest.mark.parametrize("name", ["ppt/talk.txt", "word/list.xml", "xl/shirt.jpg"])
def test_a_folders_name_makes_no_office_file(name):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        package.writestr(name, "text")
    assert media_type(file.getvalue()) == "application/zip"
