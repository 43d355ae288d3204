from datetime import UTC, date, datetime

import pytest

from ingest.capture import Capture
from ingest.html.written_dates import read_date
from ingest.issue_dates import DATE_AFTER_CAPTURE
from ingest.limits import Limits
from ingest.parser import parse

DAY = date(2026, 9, 14)


@pytest.mark.parametrize(
    ("value", "language", "expected"),
    [
        ("2026-09-14", "", "2026-09-14"),
        ("20260914", "", "2026-09-14"),
        ("2026-09-14T08:30:05.123Z", "", "2026-09-14T08:30:05+00:00"),
        ("2026-09-14 08:30 -0300", "", "2026-09-14T08:30:00-03:00"),
        ("2026-09-14T08:30+25:00", "", "2026-09-14T08:30:00"),
        ("2026-09-14T25:30", "", "2026-09-14"),
        ("Mon, 14 Sep 2026 08:30:00 GMT", "", "2026-09-14T08:30:00+00:00"),
        ("1789374600", "", "2026-09-14T08:30:00+00:00"),
        ("Sept. 14th, 2026 8:30 pm", "en", "2026-09-14"),
        ("14 de setembro de 2026", "", "2026-09-14"),
        ("14. März 2026", "de", "2026-03-14"),
        ("14 września 2026", "pl", "2026-09-14"),
        ("14 сентября 2026", "", "2026-09-14"),
        ("2026年9月14日", "ja", "2026-09-14"),
        ("03/04/2026", "en-us", "2026-03-04"),
        ("03/04/2026", "en-gb", "2026-04-03"),
        ("03.04.26", "de", "2026-04-03"),
        ("2026-02-30", "", None),
        ("1970-01-01T00:00:00Z", "", None),
        ("0001-01-01", "", None),
        ("1.2.10", "", None),
        ("14 bottles 2026", "../xx", None),
    ],
)
def test_written_dates(value, language, expected):
    found = read_date(value, language)
    assert (found and found.isoformat()) == expected


@pytest.mark.parametrize(
    "markup",
    [
        "<meta property=article:modified_time content=2026-10-01>"
        "<meta property=article:published_time content=2026-09-14>",
        "<meta name=DC.date.issued content=2026-09-14>",
        "<meta name=dcterms.date content=2026-09-14>",
        '<script type=application/ld+json>{"@type": "BlogPosting", "datePublished": "2026-09-14"}</script>',
        "<span itemprop=datePublished content=2026-09-14>Monday</span>",
        "<time datetime=2026-09-14>Monday</time>",
        "<time datetime=2026-09-14></time>",
        "<span property='dc:date dc:created' content=2026-09-14>Monday</span>",
        "<div class=comment><span property=dc:date content=2026-10-01></span></div><p>14.09.2026</p>",
        "<meta name=date content=2026-10-01><p>14 September 2026</p>",
        "<meta name=pubdate content=2027-01-01><p>14 September 2026</p>",
        "<meta name=pubdate content=2026-09-14><p>Meeting of the board of growers on 1 September 2026</p>",
        "<p>Porto, 14 September 2026 - The growers met today to agree on the price of this year's grapes.</p>",
        "<p>Updated 1 October 2026</p><p>14 September 2026</p>",
        "<div class=comments><time datetime=2026-10-01>later</time></div><p>14.09.2026</p>",
        "<meta name=pubdate content=2026-09-15T01:10Z><p>September 14, 2026</p>",
    ],
)
def test_where_the_date_is_found(read, body, markup):
    assert read(f"<h1>Harvest</h1>{markup}{body}").issued == DAY


def test_the_date_in_a_url(read, body):
    assert read(body, "https://example.org/2026/09/14/harvest").issued == DAY
    assert read(body, "https://example.org/item?id=20260914").issued is None


def test_a_date_that_the_text_talks_about_is_not_the_pages(read, body):
    assert (
        read(f"<h1>Harvest</h1><p>The region was marked out by royal charter on 10 September 1756.{body}").issued
        is None
    )


def test_the_shown_date_settles_the_order_of_day_and_month(read, body):
    page = f"<html lang=de><meta name=date content=11/01/2026><h1>Lese</h1><p>01.11.2026</p>{body}"
    assert read(page).issued == date(2026, 11, 1)


@pytest.mark.parametrize(
    ("host", "head", "month"),
    [
        ("example.com", "<html lang=en>", 4),
        ("example.com", "<html lang=en-GB>", 3),
        ("example.co.uk", "<html lang=en>", 3),
        ("example.com.au", "<html lang=en-US>", 3),
        ("example.com", "<html lang=en><meta property=og:locale content=en_GB>", 3),
        ("example.com", "<html lang=en><aside>Next issue: 25/06/2014</aside>", 3),
        ("example.com", "<aside>Next issue: 06/25/2014</aside>", 4),
    ],
)
def test_the_site_settles_the_order_of_day_and_month(read, body, host, head, month):
    assert read(f"{head}<h1>Harvest</h1><p>04/03/2014</p>{body}", f"https://{host}/a").issued.month == month


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p>04/03/2014</p>", date(2014, 3, 4)),
        ("<meta name=pubdate content=2015-01-01><p>Posted: 20 March 2014</p>", date(2014, 3, 20)),
        ("<time datetime=2014-06-01></time><p>2 March 2014</p>", date(2014, 3, 2)),
        ("<meta name=pubdate content=2015-01-01>", None),
        ("<meta name=pubdate content=2014-03-26>", date(2014, 3, 26)),  # it is that day in New Zealand
    ],
)
def test_no_page_is_issued_after_its_capture(body, markup, expected):
    page = f"<html lang=en><h1>Harvest</h1>{markup}{body}".encode()
    capture = Capture("https://example.org/a", page, date=datetime(2014, 3, 25, 12, tzinfo=UTC))
    document = parse(capture, limits=Limits()).document
    assert document.issued == expected
    assert (DATE_AFTER_CAPTURE in document.problems) == (expected != date(2014, 3, 26))


def test_a_capture_without_a_date_is_not_compared_with_the_clock(body):
    capture = Capture("https://example.org/a", f"<meta name=pubdate content=2999-01-01>{body}".encode())
    assert parse(capture, limits=Limits()).document.issued == date(2999, 1, 1)
