"""The public API, one module for each area. Heavy modules are imported inside methods, so that commands start fast."""

from kb.api.correcting import Correcting
from kb.api.crawling import Crawling
from kb.api.geography import Geography
from kb.api.graphs import Graphs
from kb.api.history import History
from kb.api.ingesting import Ingesting
from kb.api.maintaining import Maintaining
from kb.api.mining import Mining
from kb.api.own_rdf import OwnRdf
from kb.api.reading import Reading
from kb.api.searching import Searching
from kb.api.serving import Serving
from kb.api.tabulating import Tabulating


class KnowledgeBase(
    Ingesting,
    Crawling,
    Correcting,
    Mining,
    Reading,
    History,
    Graphs,
    Tabulating,
    Searching,
    Geography,
    OwnRdf,
    Serving,
    Maintaining,
):
    """All that the commands do, on the store in a folder or behind a SPARQL server's URL.

    It holds nothing open: each call reads the newest commit, and only a call that writes takes the writer's lock.
    """
