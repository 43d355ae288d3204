import pytest

from ingest.not_found import is_not_found

MENU = "<nav>" + "<a href=/>A section of the site</a>" * 100 + "</nav>"


@pytest.mark.parametrize(
    "page",
    [
        "<title>404 Not Found</title>",
        "<title>404</title>",
        f"<title>Page not found &#8211; Harvest</title>{MENU}<p>Try a search.",
        "<title>Harvest</title><h1 class=big>Oops! That page can’t be found.</h1>",
        "<title>Erro 404 | Vindima</title>",
        "<title>Página não encontrada</title>",
        "<title>Ernte: Seite nicht gefunden</title>",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_page_that_says_only_that_it_was_not_found(page, encoding):
    assert is_not_found(f"<meta charset={encoding}>{page}".encode(encoding), "text/html")


@pytest.mark.parametrize(
    "page",
    [
        "<title>How to mend a 404 Not Found</title><p>Short.",
        "<title>Missing walker not found</title><p>Short.",
        "<title>Peugeot | 404</title><p>A car.",
        "<title>404 Not Found - HTTP</title><p>" + "What this status code means. " * 40,
        "<title>Shop</title><script>show('<h1>Page not found</h1>')</script>",
        "<title>Shop</title><div hidden><h1>Page not found</h1></div>",
    ],
)
def test_a_page_about_not_finding_is_a_page(page):
    assert not is_not_found(page.encode(), "text/html")
