import pytest

import kb

TEXTS = "SELECT ?text { ?doc kb:text ?text }"


def test_a_class_that_is_handed_in_reads_its_types_for_that_ingest(base, tmp_path):
    class Shouting(kb.Converter):
        media_types = ("text/plain",)

        def convert(self, content):
            return kb.Document(text=content.text().upper())

    class Shy(Shouting):
        priority = -2

    (path := tmp_path / "note.txt").write_text("hello")
    for converters, text in (([Shouting], "HELLO"), (Shy, "hello")):
        assert not base.ingest(path, converters=converters, workers=1).failed
        assert base.query(TEXTS) == [{"text": text}]


@pytest.mark.parametrize("wrong", [dict, kb.Converter, "pdf"])
def test_what_is_no_converter_is_refused(base, wrong):
    with pytest.raises(kb.Error, match=r"The converter .* cannot be used"):
        base.ingest(converters=[wrong])
