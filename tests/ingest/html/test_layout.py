import pytest


def runs(document, kind):
    return [document.text[start:end] for start, end in getattr(document.markup, kind)]


def test_overlapping_tags_are_mended_as_a_browser_would(read):
    document = read("This is <B>bold, <I>bold italic, </b>italic, </i>normal text.")
    assert document.text == "This is bold, bold italic, italic, normal text."
    assert runs(document, "bold") == ["bold, bold italic,"]
    assert runs(document, "italic") == ["bold italic, italic,"]


def test_the_title_comes_first_and_each_block_has_a_line(read):
    document = read("<title> A\n title </title><h2>Head</h2>loose<p>One<br>two<br><br>three<ul><li>a<li>b</ul>")
    assert document.text == "A title\nHead\nloose\nOne\ntwo\nthree\na\nb"
    assert runs(document, "title") == ["A title"]
    assert runs(document, "heading") == ["Head"]
    assert [document.text[:end].rpartition("\n")[2] for end in document.markup.ends] == [
        *("A title", "Head", "loose", "two", "three", "a", "b")
    ]


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<p>Por<b>to</b>  &amp;\r\n Gaia&nbsp;</p>", "Porto & Gaia"),
        ("<table><tr><td>1<td>2</table>", "1\n2"),
        ("<pre>if x:\n    <b>go</b>()\n</pre>after", "if x:\n    go()\nafter"),
        ("a<script>b</script><style>c</style><!-- d --><template>e</template><svg><title>f</title></svg>", "a"),
        ("a<p hidden>b</p><p style='color: red; DISPLAY : none'>c</p><dialog>d</dialog>", "a"),
        ("<body style='display:none'><div hidden><h1>Shown by a script</h1></div>", "Shown by a script"),
        ("Size<select><option>S<option>M</select>here<button>Buy</button>now", "Size here Buy now"),
        ("<div><template shadowrootmode=open><p>In the shade</template></div>", "In the shade"),
        ("<p>a</p><noscript><p>Without scripts</p></noscript>", "a\nWithout scripts"),
        ("", ""),
    ],
)
def test_visible_text(read, page, text):
    assert read(page).text == text


def test_a_reading_does_not_break_its_word(read):
    assert (
        read("<p><ruby>東京<rt>とうきょう</rt></ruby>の<ruby>市場<rp>(</rp><rt>いちば</rt><rp>)</rp></ruby>").text
        == "東京の市場"
    )
