import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kb
from ingest.media import prediction
from ingest.media.habits import Habits, family_of
from ingest.media.names import SHARES, TypeSet


@pytest.mark.parametrize(
    ("path", "position", "header", "expected"),
    [
        ("/", None, None, "text/html"),
        ("/Report.PDF;jsessionid=1?x=1#page=2", None, None, "application/pdf"),
        ("/get.php?file=report.pdf", None, None, "application/pdf"),
        ("/export?format=csv", None, None, "text/csv"),
        ("/feed/", None, None, "application/rss+xml"),
        ("/why-we-feed-the-birds", None, None, "text/html"),
        ("/images/index.html", None, None, "text/html"),
        ("/7", "img@src", None, "image/jpeg"),
        ("/7", "link[rel=alternate stylesheet]@href", None, "text/css"),
        ("/7", None, "Application/X-JavaScript; charset=utf-8", "text/javascript"),
        ("/7", None, "model/gltf-binary", "model/gltf-binary"),
        ("/a.png", "img@src", "image/webp", "image/webp"),
        ("/a.pdf", "a@href", "text/html", "text/html"),
        ("/a.doc", None, "application/octet-stream", "application/msword"),
        ("/a.ttl", None, "text/plain", "text/turtle"),
        ("/a.gif", "unheard@of", "nonsense", "image/gif"),
    ],
)
def test_the_cues_are_combined(path, position, header, expected):
    guess = kb.guess_media_type("https://example.org" + path, position=position, header=header)
    assert guess.media_type == expected


def test_confidence_grows_with_cues_that_agree():
    cues = [("/a", None), ("/a.jpg", None), ("/a.jpg", "image/jpeg")]
    confidences = [kb.guess_media_type(url, position="img@src", header=header).confidence for url, header in cues]
    assert confidences == sorted(confidences)
    assert kb.guess_media_type("/a").confidence < 0.7


@given(st.text() | st.text("/:.?[]%#=&;pdf"), st.none() | st.text(), st.none() | st.text())
def test_any_text_gets_a_guess(url, position, header):
    assert 0 < kb.guess_media_type(url, position=position, header=header).confidence <= 1


def test_every_prior_names_known_types_and_leaves_room_for_doubt():
    for table in (prediction._EXTENSIONS, prediction._TOKENS, prediction._POSITIONS, prediction._HEADERS):
        for claim in table.values():
            assert sum(claim.values()) < 1
            assert all(name in SHARES or name.endswith("/*") for name in claim)


def test_what_users_call_types():
    wanted = TypeSet.parse(["PDF, .docx", "image/*", "feed", "text/xml"])
    assert all(name in wanted for name in ("application/pdf", "image/x-odd", "application/atom+xml", "application/xml"))
    assert "text/html" not in wanted


def test_a_site_s_files_outweigh_the_priors_on_that_site_only():
    habits = Habits()
    for n in range(3):
        habits.learn(family_of(f"https://example.org/d/{n}"), "application/pdf")
    urls = ("https://example.org/d/9", "https://example.org/e/9", "https://example.com/d/9")
    guesses = [prediction.likeliest(habits.chances(family_of(url))).media_type for url in urls]
    assert guesses == ["application/pdf", "text/html", "text/html"]


def test_accuracy_on_real_urls(shared):
    def accuracy(rows, header=False):
        cues = [(row["url"], row.get("link_position"), row.get("header_type") if header else None) for row in rows]
        right = [
            kb.guess_media_type(url, position=position, header=served).media_type == row["true_type"]
            for (url, position, served), row in zip(cues, rows, strict=True)
        ]
        return sum(right) / len(right)

    detected, declared = (
        [json.loads(line) for line in gzip.decompress((shared / f"media/{name}.jsonl.gz").read_bytes()).splitlines()]
        for name in ("detected", "declared")
    )
    assert accuracy([row for row in detected if row["true_type"] != "text/html"]) >= 0.92
    assert accuracy([row for row in detected if "header_type" in row], header=True) >= 0.985
    assert accuracy(declared) >= 0.73
