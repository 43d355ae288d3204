"""What a page's URL and metadata say of its kind: a thread, an article or a list."""

import re
from urllib.parse import urlsplit

from ingest.dom import Tree
from ingest.html import rules
from ingest.html.meta import Meta, texts

IS_THREAD = "page is a thread"

_FORUM_URL = re.compile(rf"[/.](?:{rules.any_of('forum_folders')}|t)[/.]|topic\b|thread\.")
_FORUM_PROGRAM = re.compile(r"discourse|vbulletin|phpbb|xenforo|mybb|bbpress|vanilla", re.IGNORECASE)
_THREADS = ("DiscussionForumPosting", "QAPage")
_THREAD_ITEM = f"[itemtype]:is({', '.join(f'[itemtype$={kind}]' for kind in _THREADS)})"


def page_kind(tree: Tree, meta: Meta, url: str) -> dict[str, float]:
    """The signs of each kind of page, counted."""
    types = " ".join([*meta.spelt(["og.type"]), *(kind for one in meta.objects for kind in texts(one.get("@type")))])
    path = urlsplit(url).path.strip("/")
    return {
        IS_THREAD: bool(
            _FORUM_URL.search(url)
            or any(kind in types for kind in _THREADS)
            or _FORUM_PROGRAM.search(" ".join(meta.spelt(["generator"])))
            or tree.select_one(_THREAD_ITEM)
        ),
        "page is an article": ("article" in types)
        + ("Article" in types or "Posting" in types)
        + bool(meta.first("issued")),
        "page is a list": "ItemList" in types or "CollectionPage" in types,
        "length of the URL's path": len(path),
    }
