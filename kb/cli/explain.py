"""`kb explain`"""

import json
from collections import Counter
from dataclasses import asdict

import click

from kb.api import KnowledgeBase
from kb.cli._output import say, show_tables
from kb.export.tables import Table
from kb.results.explanation import Explanation


@click.command()
@click.argument("url")
@click.option("--format", type=click.Choice(["table", "json"]), default="table", show_default=True)
@click.pass_obj
def command(base: KnowledgeBase, url: str, format: str) -> None:
    """Show the reasons, mentions and ranks behind a document's scope."""
    explanation = base.explain(url)
    if format == "json":
        say(json.dumps(asdict(explanation), indent=2, ensure_ascii=False))
        return
    say(f"{explanation.url}\n{explanation.summary}")
    if explanation.scope:
        others = "; ".join(f"{place.label} ({place.share:.0%})" for place in explanation.runners_up)
        say(f"Confidence: {explanation.confidence}\nRunners-up: {others or 'none'}")
    say("")
    show_tables([table for table in _tables(explanation) if table.rows])


def _tables(explanation: Explanation) -> list[Table]:
    mentions = [(m.start, m.text, m.label, m.confidence, m.weight, "; ".join(m.reasons)) for m in explanation.mentions]
    rivals = {
        (m.text, r.place): (m.text, r.label, r.probability, r.reason) for m in explanation.mentions for r in m.rivals
    }
    rejected = Counter((name.text, name.reason) for name in explanation.rejected)
    links = [(link.source, link.anchor_text, "; ".join(link.labels[:3])) for link in explanation.links]
    ranks = [
        ("· " * p.depth + p.label, p.kind, p.weight, p.rank, p.share, "scope" if p == explanation.scope else "")
        for p in explanation.ranks
    ]
    candidates = [(candidate.label, candidate.points) for candidate in explanation.candidates]
    leading = [Table(f"For and against {c.label}", ("reason", "points"), c.reasons) for c in explanation.candidates[:1]]
    return [
        Table("Candidates", ("place", "points"), candidates),
        *leading,
        Table("Mentions", ("at", "text", "place", "confidence", "weight", "why"), mentions),
        Table("Rejected candidates", ("text", "place", "probability", "why not"), list(rivals.values())),
        Table("Rejected names", ("text", "times", "why not"), [(text, n, why) for (text, why), n in rejected.items()]),
        Table("Links that pass places on", ("from", "anchor text", "places"), links),
        Table("Ranks", ("place", "kind", "weight", "rank", "share", ""), ranks),
    ]
