import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kb
from ingest.text.words import words
from miners.duplicates import Duplicates, Fingerprints
from miners.duplicates.candidates import Print, groups


def prose(seed, length=300):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices("abcdefghij", k=6)) for _ in range(length))


def edited(text, seed=0):
    """One word in a hundred changed."""
    found = text.split()
    for place in random.Random(seed).sample(range(len(found)), len(found) // 100):
        found[place] = f"other{place}"
    return " ".join(found)


def page(url, title, *paragraphs, menu="Home"):
    body = "".join(f"<p>{paragraph}.</p>" for paragraph in paragraphs)
    return {"url": url, "html": f"<title>{title}</title><nav><a href=/>{menu}</a></nav><article>{body}</article>"}


def printed(url, text):
    (row,) = Fingerprints().mine(kb.IRI(url), [{"text": text}])
    return Print.parse(kb.IRI(url), row["print"])


def copies(base, **settings):
    base.mine("duplicates", workers=1, settings={"duplicates": settings})
    return {row["copy"]: row["original"] for row in base.query("duplicates")}


def test_exact_and_near_copies_point_at_the_first_iri(base, add):
    text = prose(1)
    add(
        page("https://c.example/", "Harvest", edited(text), menu="Start"),
        page("https://b.example/", "Harvest", text.upper().replace(" ", ",  ")),
        page("https://a.example/", "Harvest", text, menu=prose(2, 400)),
        page("https://a.example/other", "Frost", prose(3), menu=prose(2, 400)),
    )
    assert copies(base) == {"https://b.example/": "https://a.example/", "https://c.example/": "https://a.example/"}
    exact, near = (row["resemblance"] for row in base.query("duplicates"))
    assert exact == 1
    assert 0.85 < near < 1
    assert copies(base, threshold=1.0) == {"https://b.example/": "https://a.example/"}


def test_a_template_joins_no_pages_but_their_copies_are_found(base, add):
    notice = prose("notice", 800)
    pages = [page(f"https://shop.example/{n}", f"Item {n}", prose(n, 20), notice) for n in range(30)]
    untitled = [page(f"https://old.example/{n}", "Our site", prose(n + 50, 20), prose("old", 800)) for n in range(3)]
    beside = [page(f"https://blog.example/{n}", f"Photo {n}", prose("about"), menu=prose(n, 15)) for n in range(3)]
    mirror = page("https://the-mirror.example/7", "Item 7", prose(7, 20), edited(notice))
    add(*pages, *untitled, *beside, mirror, {**pages[3], "url": "https://shop.example/3?print"})
    assert copies(base) == {
        "https://shop.example/3?print": "https://shop.example/3",
        "https://the-mirror.example/7": "https://shop.example/7",
    }


def test_a_syndicated_article_may_have_each_site_s_credits(base, add):
    add(*(page(f"https://{site}.example/", "Harvest", prose(1, 600), prose(site, 15)) for site in "ab"))
    assert copies(base) == {"https://b.example/": "https://a.example/"}


def test_texts_of_few_words_need_the_same_title_and_empty_ones_are_no_copies(base, add):
    titles = {"a": "Maps of the world", "b": "Your daily mail", "c": "Maps of the world"}
    add(*(page(f"https://{site}.example/", title, "Please enable JavaScript") for site, title in titles.items()))
    add(*({"url": f"https://{site}.example/empty", "html": "<p>…</p>"} for site in "ab"))
    assert copies(base) == {"https://c.example/": "https://a.example/"}


def test_a_change_mines_only_its_group_and_ends_as_a_clean_run(base, add, new_base, tmp_path, contents):
    one, two = prose(1), prose(2)
    first = {"b": one, "c": edited(one), "d": edited(one, 1), "x": two, "y": two, "z": prose(3)}
    add(*({"url": f"https://{site}.example/", "text": text} for site, text in first.items()))
    assert len(copies(base)) == 3

    add({"url": "https://a.example/", "text": edited(one, 2)})
    assert base.mine("duplicates", workers=1)[-1].mined == 4
    assert copies(base)["https://d.example/"] == "https://a.example/"

    base.remove("https://a.example/", "https://y.example/")
    add({"url": "https://b.example/", "text": prose(3)})
    assert copies(base) == {"https://d.example/": "https://c.example/", "https://z.example/": "https://b.example/"}

    final = {site: text for site, text in reversed((first | {"b": prose(3)}).items()) if site != "y"}
    clean, path = new_base(tmp_path / "clean"), tmp_path / "final.jsonl"
    path.write_text("".join(f'{{"url": "https://{s}.example/", "text": "{text}"}}\n' for s, text in final.items()))
    clean.ingest(path, workers=1)
    copies(clean)
    assert contents(base) == contents(clean)


def test_nearly_all_copies_with_one_word_in_a_hundred_changed_are_paired():
    texts = [prose(n, 100 * (1 + n % 4)) for n in range(200)]
    prints = [
        printed(f"urn:x:{n}:{k}", t) for n, text in enumerate(texts) for k, t in enumerate((text, edited(text, n)))
    ]
    found = [{member.document.split(":")[2] for member in group.members} for group in groups(prints, 0.8)]
    assert len(found) >= 198
    assert all(len(originals) == 1 for originals in found)


def test_a_crowd_of_copies_takes_few_pairs_in_any_order():
    one = printed("urn:x:", prose(1))
    prints = [one._replace(document=f"urn:x:{n}") for n in range(3000)]
    (group,) = groups(prints, 0.8)
    assert len(group.members) == 3000
    assert len(group.pairs) < 5 * 3000
    assert [other.key for other in groups(prints[::-1], 0.8)] == [group.key]


def test_scripts_without_spaces_are_cut_into_characters():
    assert words("東京 2020年, Ｔｏ\u00adkyo") == ["東", "京", "2020", "年", "tokyo"]


@given(st.text())
def test_any_text_with_words_is_its_own_copy(text):
    prints = [printed(f"urn:x:{n}", text) for n in range(2) if words(text)]
    assert len(list(groups(prints, 0.8))) == bool(prints)


@pytest.mark.parametrize("threshold", [0.2, 80.0, float("nan")])
def test_a_threshold_out_of_range_is_refused(threshold):
    with pytest.raises(kb.Error, match=r"from 0\.5 to 1"):
        Duplicates({"threshold": threshold})
