import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kb
from kb.search.analysis import WORD, spelling

FILLER = "<p>The weather was mild that week, and the people who live here went about their work as they always do.</p>"
STORY = " ".join(
    f"On day {n} the keeper of the lighthouse climbed {n * 7} steps and trimmed the wick." for n in range(30)
)


def dated(day):
    return f'<meta property="article:published_time" content="{day}">'


@pytest.fixture(scope="module")
def web(mined, page):
    porto = (
        "<p>The market opened in Porto, Portugal. Porto is proud of it, and the mayor of Porto sells wines there.</p>"
    )
    lisbon = "<p>The market opened in Lisbon, Portugal. Lisbon is proud of it, and the mayor of Lisbon was there.</p>"
    munich = "<p>Der Markt in München ist eröffnet. München baut neue Häuser an der Straße, und München war stolz.</p>"
    paulo = "<p>As informações sobre os vinhos de São Paulo não são novas, mas você pode ler todas elas no jornal.</p>"
    records = [
        page("porto", porto, "A market for Porto", dated("2024-05-01")),
        page("lisbon", lisbon, "A market for Lisbon", dated("2025-02-03")),
        page("munich", munich, "Ein Markt für München"),
        page("paulo", paulo, "Jornal"),
        page("tokyo", "<p>東京都の天気は晴れです。明日は雨が降るでしょう。</p>", "天気"),
        page("kyoto", "<p>京都の東には山があります。とてもきれいです。</p>", "山"),
        page("in-title", FILLER + "<p>Nothing more is said of it.</p>", "The otter"),
        page("in-heading", FILLER + "<h2>The otter</h2><p>Nothing more is said of it.</p>"),
        page("in-text", FILLER + "<p>The otter</p><p>Nothing more is said of it.</p>"),
        page("in-footer", f"<main>{FILLER * 3}</main><footer><a href='/x'>The otter</a></footer>"),
        page("a-obscure", FILLER + "<p>A heron stood in the water at noon.</p>"),
        page("b-popular", FILLER + "<p>A heron stood in the water at dusk.</p>"),
        *(
            page(f"fan{n}", f"<p>Fan {n} says that you should read <a href='https://b-popular.example/'>this</a>.</p>")
            for n in range(3)
        ),
        page("unnamed", FILLER + "<p>It lives by the river, and we have seen it dive.</p>"),
        page(
            "naming", FILLER + "<p>Here is a long account of the <a href='https://unnamed.example/'>kingfisher</a>.</p>"
        ),
        page("paying", FILLER + "<p>Try the <a rel=sponsored href='https://unnamed.example/'>casino</a> today.</p>"),
        page("self", FILLER + "<p>Go <a href='#top'>upwards</a> from here.</p>"),
        page("story-a", f"<p>{STORY}</p>", "The keeper"),
        page("story-b", f"<p>{STORY}</p>", "The keeper"),
        page("story-c", f"<p>{STORY} Reprinted.</p>", "The keeper"),
        page("together", FILLER + "<p>A red kite flew over the old barn.</p>"),
        page("apart", FILLER + "<p>A kite flew over the old red barn.</p>"),
        page("long", FILLER * 400 + "<p>😀 Then at last a pelican landed on the pier.</p>" + FILLER * 5),
        {"url": "https://plain.example/", "text": "Notes\nTo be or not to be a market for C++ and co\u00adoperation."},
    ]
    return mined(records, ["geo", "duplicates", "rank"])


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("wine", {"porto"}),
        ("SELLING Wine", {"porto"}),
        ("Haus", {"munich"}),
        ("muenchen strasse", {"munich"}),
        ("vinho informação", {"paulo"}),
        ("sao paulo informacoes", {"paulo"}),
        ("Sa\u0303o Ｐａｕｌｏ", {"paulo"}),
        ("東京", {"tokyo"}),
        ("京都", {"tokyo", "kyoto"}),
        ("c++ cooperation", {"plain"}),
        ("to be or not to be", {"plain"}),
        ("who is the mayor of Porto?", {"porto"}),
        ('"red kite"', {"together"}),
        ("“red kite”", {"together"}),
        ('"red kite', {"together", "apart"}),
        ('kite -"red kite"', {"apart"}),
        ("mayor -wine", {"lisbon"}),
        ("red-kite", {"together", "apart"}),
        ("mayor unicorn", set()),
        ("???", set()),
        ("url:[* TO *] AND (", set()),
    ],
)
def test_what_words_find(web, names, words, found):
    results = web.search(words, copies=True)
    assert set(names(results)) == found
    assert (results.total, results.notes) == (len(found), ())


def test_most_of_the_words_will_do_where_no_document_has_all(web, names):
    results = web.search("mayor wines unicorn")
    assert names(results) == ["porto"]
    assert "most of them" in results.notes[0]


def test_a_pasted_text_is_cut_and_the_results_say_so(web, names):
    results = web.search(STORY * 100)
    assert names(results) == ["story-a"]
    assert "first 32 words" in results.notes[0]


@given(st.text(st.one_of(st.characters(), st.sampled_from('"“- the otter 東京\ud800\0')), max_size=60))
def test_any_text_is_a_valid_search(web, text):
    for hit in web.search(text).hits:
        edges = [0, *(edge for match in hit.snippet.matches for edge in match), len(hit.snippet.text)]
        assert edges == sorted(edges)


@given(st.text())
def test_a_word_is_one_term(text):
    assert all(" " not in spelling(word) for word in WORD.findall(text))


def test_title_outranks_heading_outranks_text_outranks_footer(web, names):
    assert names(web.search("otters", copies=True)) == ["in-title", "in-heading", "in-text", "in-footer"]


def test_pagerank_and_nearness_of_words_weigh_in(web, names):
    assert names(web.search("heron", copies=True)) == ["b-popular", "a-obscure"]
    assert names(web.search("red kite", copies=True)) == ["together", "apart"]


def test_anchor_text_counts_for_the_target_unless_it_is_paid_for(web, names):
    assert set(names(web.search("kingfishers"))) == {"unnamed", "naming"}
    assert names(web.search("casino")) == ["paying"]


def test_copies_collapse_into_the_best_that_matches(web, names):
    results = web.search("lighthouse")
    assert (results.total, names(results), results.hits[0].copies) == (1, ["story-a"], 2)
    assert sorted(names(web.search("lighthouse", copies=True))) == ["story-a", "story-b", "story-c"]
    assert [(hit.url, hit.copies) for hit in web.search("reprinted").hits] == [("https://story-c.example/", 0)]


@pytest.mark.parametrize("words", ["", "the"])
def test_pages_of_hits_join_up(web, names, words):
    whole = web.search(words, limit=1000)
    assert len(whole.hits) == whole.total > 10
    assert [name for at in range(0, 30, 4) for name in names(web.search(words, limit=4, offset=at))] == names(whole)
    assert web.search(words, offset=10**30).hits == web.search(words, limit=0).hits == ()


def test_without_words_the_highest_ranked_come_first_and_then_the_newest(web, names):
    assert names(web.search(limit=4)) == ["b-popular", "unnamed", "lisbon", "porto"]


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({"place": "Portugal"}, {"porto", "lisbon"}),
        ({"place": "europe"}, {"porto", "lisbon"}),
        ({"place": "PT"}, {"porto", "lisbon"}),
        ({"place": "Oporto"}, {"porto"}),
        ({"place": "https://sws.geonames.org/2735943/"}, {"porto"}),
        ({"place": "Spain"}, set()),
        ({"near": (41.2, -8.6)}, {"porto"}),
        ({"near": (41.2, -8.6), "km": 300}, {"porto", "lisbon"}),
        ({"near": (41.2, -8.6), "km": 1}, set()),
        ({"media_type": "txt"}, {"plain"}),
        ({"media_type": "text/html"}, {"porto", "lisbon"}),
        ({"media_type": "pdf"}, set()),
        ({"site": "https://WWW.Lisbon.example/news"}, {"lisbon"}),
        ({"year": 2024, "place": "Portugal", "language": "English"}, {"porto"}),
        ({"language": "de"}, set()),
    ],
)
def test_filters(web, names, filters, found):
    assert set(names(web.search("market", **filters))) == found


def test_a_language_takes_in_its_varieties(web, names):
    assert web.search("jornal").hits[0].language == "pt-BR"
    assert names(web.search(language="pt")) == names(web.search(language="pt_br")) == ["paulo"]
    assert names(web.search(language="pt-PT")) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"place": "Xyzzyville"}, "no place is called"),
        ({"place": "\ud800"}, "cannot be a filter"),
        ({"near": (95, 0)}, "no point on Earth"),
        ({"near": (math.nan, 0)}, "no point on Earth"),
        ({"near": (0, 0), "km": -1}, "no distance"),
        ({"km": 5}, "needs a point"),
        ({"language": "gibberish"}, "not a language"),
        ({"media_type": "gibberish"}, "not a media type"),
        ({"site": "a b"}, "not a site"),
        ({"year": 10**30}, "no year"),
        ({"limit": 1001}, "1,000 hits"),
        ({"offset": -1}, "offset"),
    ],
)
def test_a_bad_filter_is_named(web, options, message):
    with pytest.raises(kb.Error, match=message):
        web.search("market", **options)


def test_counts_are_of_the_matching_documents(web):
    counts = web.search("market", counts=True).counts
    assert (counts.documents, counts.scoped, counts.site_count) == (3, 2, 3)
    assert [(place.name, count) for place, count in counts.countries] == [("Portugal", 2)]
    assert {place.name for place, _ in counts.regions} == {"Lisbon", "Porto"}
    assert counts.media_types == (("text/html", 2), ("text/plain", 1))
    assert counts.years == ((2024, 1), (2025, 1))
    assert web.search(place="Germany", counts=True).counts.languages == (("de", 1),)
    assert web.search("unicorn", counts=True).counts.documents == 0


def test_a_snippet_marks_each_form_of_the_words_wherever_in_the_text_they_are(web):
    snippet = web.search("the pelicans landing").hits[0].snippet
    assert snippet.text.startswith("😀 Then at last a pelican landed on the pier. The weather")
    assert snippet.text.endswith(" …")
    assert [snippet.text[start:end] for start, end in snippet.matches] == ["pelican", "landed"]
    assert web.search("東京都").hits[0].snippet.parts()[0] == ("東京都", True)


def test_a_document_found_by_its_title_or_anchors_shows_its_start(web):
    snippets = {
        hit.url: hit.snippet for hit in (*web.search("kingfisher").hits, *web.search("otter", copies=True).hits)
    }
    for name in ("unnamed", "in-title"):
        assert snippets[f"https://{name}.example/"].text.startswith("The weather was mild")


def test_a_site_is_a_host_with_its_subdomains(mined, page):
    hosts = ("example.org", "www.example.org", "blog.example.org", "pt.blog.example.org", "weblog.example.org")
    base = mined([page(f"https://{host}/", f"<p>{host}</p>") for host in hosts], ["language"])
    assert {hit.url for hit in base.search(site="blog.example.org").hits} == {f"https://{h}/" for h in hosts[2:4]}
    assert base.search(site="example.org").total == base.search(site="www.example.org").total == len(hosts)
