"""Writes the fixture of a new format version: python tests/kb/store/make_fixture.py

It holds the example site, mined, and the export that every later release must give for it. To keep it small, the
places that nothing refers to are dropped, as if its release had shipped a tiny gazetteer.
"""

import os
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import kb
from kb.store import open_writer
from kb.store.base import FORMAT_VERSION
from ontology.namespaces import PREFIXES

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[2] / "examples"
LINKED = """
SELECT DISTINCT ?place {
    GRAPH ?graph { ?s ?p ?linked FILTER isIRI(?linked) } FILTER(?graph != graph:ontology)
    GRAPH graph:ontology { ?linked a gn:Feature ; gn:parentFeature* ?place }
}"""
PRUNE = """
DELETE {{ GRAPH graph:ontology {{ ?place ?p ?o . ?point ?q ?wkt }} }} WHERE {{ GRAPH graph:ontology {{
    ?place geo:hasGeometry ?point ; ?p ?o . ?point ?q ?wkt FILTER(?place NOT IN ({}))
}} }} ;
DELETE WHERE {{ GRAPH graph:runs {{ graph:ontology kb:ontologyDigest ?digest }} }} ;
INSERT DATA {{ GRAPH graph:runs {{ graph:ontology kb:ontologyDigest "tiny" }} }}"""


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        base = kb.KnowledgeBase("store")
        base.ingest(EXAMPLES / "site", base_url="https://example.org/", collection="letters")
        base.mine()
        base.mine("terms", rules=[EXAMPLES / "rules" / "bylines.rq"])
        linked = ", ".join(f"<{row['place']}>" for row in base.query(LINKED))
        with open_writer("store") as writer:
            writer.oxigraph.update(PRUNE.format(linked), prefixes=PREFIXES)
            writer.rewrite()
        base.export("contents.nq")
        with tarfile.open(HERE / f"format-{FORMAT_VERSION}.tar.xz", "x:xz") as archive:
            for name in ("store", "contents.nq"):
                archive.add(name, filter=anonymous)
