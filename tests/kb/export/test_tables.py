import csv
import json

import pytest

from kb.export.tables import Table, render, table_lines


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "  =1", "\x01=1"])
def test_text_never_becomes_a_formula(text):
    _, row = csv.reader(render([Table("t", ["text", "number"], [[text, -1]])], "csv").splitlines())
    assert row == [f"'{text}", "-1"]


@pytest.mark.parametrize("format", ["table", "json"])
def test_text_never_becomes_a_terminal_escape(format):
    shown = render([Table("t", ["text"], [["\x1b[2J\x9b0m\u202e"]])], format)
    assert not {"\x1b", "\x9b", "\u202e"} & set(shown)


def test_json_keeps_the_text_exactly():
    assert json.loads(render([Table("t", ["text"], [["é\x9b"]])], "json")) == {"t": [{"text": "é\x9b"}]}


def test_columns_line_up_by_their_width_on_screen():
    lines = table_lines(["place", "pages"], [["東京", 5], ["Porto\nNorte", 120], [None, None]])
    assert list(lines) == ["place        pages", "-----------  -----", "東京             5", "Porto Norte    120", ""]
