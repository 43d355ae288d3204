import socket

import pytest

from ingest.crawl.links import Lead
from ingest.crawl.scope import Scope, is_public
from ingest.crawl.settings import Settings, site_url


@pytest.mark.parametrize(
    "address",
    [
        *("0.0.0.0", "10.1.2.3", "100.64.0.1", "127.0.0.2", "169.254.1.1", "172.16.0.1", "192.0.0.100", "192.168.1.1"),
        *("198.18.0.1", "224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1%eth0", "fc00::1", "fec0::1", "ff0e::1"),
        *("::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1", "2002:a00:1::", "2001::1"),
    ],
)
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["8.8.8.8", "172.32.0.1", "2606:4700::1", "::ffff:8.8.8.8", "64:ff9b::8.8.8.8"])
def test_public_addresses(address):
    assert is_public(address)


def test_a_site_is_a_registrable_domain_or_one_port_of_an_address():
    scope = Scope(Settings(("https://www.example.co.uk/a", "http://127.0.0.1:81/"), sites={site_url("Example.org")}))
    inside = ["http://docs.example.co.uk:8080/", "https://example.org/", "http://127.0.0.1:81/x"]
    outside = ["https://other.co.uk/", "http://127.0.0.1:82/", "ftp://example.org/"]
    assert [url for url in inside + outside if Lead(url, "a@href") in scope] == inside


def test_it_stays_on_the_seeds_sites_unless_told_otherwise(serve, crawl):
    home, other = serve(), serve()
    home.page("/", other.url + "/linked", "away")
    home.put("/away", "", 302, location=other.url + "/moved")
    crawl(home)
    assert not other.requests
    crawl(home, sites={site_url(other.url)})
    assert sorted(other.paths) == ["/linked", "/moved"]


def test_a_seed_that_redirects_off_its_site_says_what_to_do(serve, crawl):
    home, other = serve(), serve()
    home.put("/", "", 301, location=other.url)
    assert "--site" in crawl(home).failures[0].detail


@pytest.mark.parametrize(
    "host", ["127.0.0.2", "2130706434", "0x7f.2", "0177.0.0.2", "[::ffff:127.0.0.2]", "127.0.0.2."]
)
@pytest.mark.parametrize("way", ["link", "redirect", "robots", "sitemap"])
def test_nothing_leads_to_a_private_address_that_no_seed_named(serve, crawl, host, way):
    home, private = serve(), serve("127.0.0.2")
    target = private.url.replace("127.0.0.2", host) + "/secret"
    home.page("/", *{"link": [target], "redirect": ["go"]}.get(way, []))
    home.put("/go", "", 307, location=target)
    home.put("/robots.txt", f"Sitemap: {target}" * (way == "sitemap"), 302 if way == "robots" else 200, location=target)
    assert crawl(home, any_site=True).causes == ["private address"]
    assert not private.requests


def test_a_seed_may_name_a_private_address(serve, crawl):
    home, private = serve(), serve("127.0.0.2")
    home.page("/", private.url + "/linked")
    crawl(home, private)
    assert sorted(private.paths) == ["/", "/linked"]


def test_a_seed_s_name_that_later_resolves_elsewhere_is_refused(serve, crawl, monkeypatch):
    private, answers, resolve = serve("127.0.0.2"), iter(["127.0.0.1"]), socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *a, **k: resolve(next(answers, "127.0.0.2"), *a, **k))
    assert crawl(private.url.replace("127.0.0.2", "shifty.test") + "/").causes == ["private address"]
    assert not private.requests


def test_nothing_leads_to_a_file(site, crawl, tmp_path):
    secret = tmp_path / "secret.html"
    secret.write_text("<p>secret</p>")
    site.page("/", secret.as_uri(), "go")
    site.put("/go", "", 302, location=secret.as_uri())
    site.put("/robots.txt", "", 302, location=secret.as_uri())
    assert crawl(site, any_site=True).kept == ["/"]
