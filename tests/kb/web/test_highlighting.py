from hypothesis import given
from hypothesis import strategies as st

from ingest.markup import Markup
from kb.web.highlighting import Highlight, lines

OFFSETS = st.tuples(st.integers(0, 40), st.integers(0, 40)).map(sorted)


def test_the_shorter_of_two_mentions_shows():
    text = "Menu\nUniversity of Porto!"
    school, town = Highlight(5, 24, "organisation"), Highlight(19, 24, "place")
    menu, line = lines(text, (0, len(text)), Markup(heading=((5, 25),), main=((5, 25),)), [town, school])
    assert line.pieces == [("University of ", school), ("Porto", town), ("!", None)]
    assert (menu.is_heading, menu.is_main, line.is_heading, line.is_main) == (False, False, True, True)


@given(st.text("ab \n🍷", min_size=40, max_size=40), OFFSETS, st.lists(OFFSETS))
def test_marks_neither_lose_nor_repeat_text(text, window, spans):
    found = list(lines(text, window, Markup(), [Highlight(*span, "place") for span in spans]))
    shown = ["".join(words for words, _ in line.pieces) for line in found]
    assert shown == [line for line in text[slice(*window)].split("\n") if line]
    assert all(words in text[mark.start : mark.end] for line in found for words, mark in line.pieces if mark)
