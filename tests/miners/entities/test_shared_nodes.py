TEXTS = {
    "a": "The report was written by António Guterres. Later, Guterres said that Acme Ltd, based in Braga, had paid.",
    "b": "We have asked Antonio Guterres about the goods, and he said that Acme Ltd, based in Braga, had sent them.",
    "c": "Mr. Guterres, the minister, said that the company Acme Inc, based in Viseu, would send us the goods soon.",
}
_TRIPLES = "SELECT * { GRAPH graph:entities { ?s ?p ?o } } ORDER BY ?s ?p ?o"


def add_texts(add, names):
    add(*({"url": f"https://example.org/{name}", "text": TEXTS[name]} for name in names))


def cells(rows, *columns):
    return [tuple(row.get(column) for column in columns) for row in rows]


def test_documents_share_nodes_which_go_with_the_last_of_them(base, add, monkeypatch):
    add_texts(add, "abc")
    base.mine("entities", workers=1)
    assert cells(base.query("people"), "person", "documents") == [("António Guterres", 2)]
    columns = "organization", "documents", "place_name", "place_documents"
    assert cells(base.query("organizations"), *columns) == [("Acme Ltd", 3, "Braga", 2)]
    for size in (100, 1):
        monkeypatch.setattr("kb.reading.datasets._DOCUMENTS_AT_ONCE", size)
        table = base.table("entities").to_pylist()
        assert cells(table, "name", "kind", "documents", "mentions", "place", "place_documents") == [
            ("Acme Ltd", "Organization", 3, 3, "Braga", 2),
            ("António Guterres", "Person", 2, 3, None, 0),
            ("Guterres", "UnidentifiedPerson", 1, 1, None, 0),
        ]
    named = {(row["url"][-1], row["name"]) for row in base.table("mentions").to_pylist() if row["kind"] == "Person"}
    assert named == {("a", "António Guterres"), ("b", "Antonio Guterres"), ("c", "Guterres")}
    at_once = list(base.query(_TRIPLES))

    base.remove("https://example.org/a")
    assert cells(base.query("people"), "person", "documents") == [("Antonio Guterres", 1)]
    base.remove("https://example.org/b", "https://example.org/c")
    assert list(base.query(_TRIPLES)) == []

    for names in ("cb", "a"):
        add_texts(add, names)
        base.mine("entities", workers=1)
    assert list(base.query(_TRIPLES)) == at_once


def test_a_run_names_the_languages_that_have_no_rules(base, add):
    add_texts(add, "a")
    add({"url": "https://example.org/pl", "text": "Wczoraj w naszym mieście otwarto nową bibliotekę dla wszystkich."})
    report = base.mine("entities", workers=1)[-1]
    assert "no rules for dates and amounts for the documents in pl (1):" in report.note
