"""What `kb miners` shows: each miner and rule, what it has yet to do, and its SPARQL."""

import inspect
import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from textwrap import dedent

from kb.commit.marks import registered_miners
from kb.mining.catalogue import DEFAULT_MINERS, Catalogue, Settings
from kb.mining.pending import Ledger
from kb.mining.rules import NO_TEXT, stored_rules
from kb.mining.template import as_construct
from kb.results.reports import MinerStatus
from kb.store.base import Store
from miners.base import Miner
from miners.shared.documents import all_documents, all_versions, is_version
from ontology.errors import Error
from ontology.values import IRI


def statuses(store: Store, settings: Settings) -> list[MinerStatus]:
    catalogue, registered = Catalogue(settings), registered_miners(store)
    defaults = catalogue.in_order(DEFAULT_MINERS)
    found: dict[str, MinerStatus] = {}
    pending: dict[str, set[IRI]] = {}
    for wanted in (*defaults, *catalogue.names):
        try:
            order = catalogue.in_order([wanted])
        except Error as error:
            found[wanted] = MinerStatus(wanted, "", (), False, None, {}, f"Cannot run: {error}")
            continue
        for name in (name for name in order if name not in found):
            miner = catalogue.create(name, registered[name].settings if name in registered else None)
            pending[name] = _pending(store, miner, catalogue.needs_of(name))
            # What a needed miner has yet to do may change this one's input.
            upstream = (url for need in miner.needs for url in pending[need])
            pending[name].update(url for url in upstream if miner.mines_versions or not is_version(url))
            summary = (miner.__doc__ or "").strip().partition("\n")[0]
            found[name] = MinerStatus(
                name, miner.version, tuple(miner.needs), name in defaults, len(pending[name]), miner.settings, summary
            )
    for name, rule in stored_rules(store).items():
        comment = rule.text.partition("\n")[0] if rule.text.startswith("#") else ""
        summary = f"A rule. {comment.lstrip('# ')}".strip() if rule.text else f"A rule, but {NO_TEXT}."
        needs = tuple(graph for graph in rule.graphs if graph in found or graph in registered)
        found[name] = MinerStatus(name, "", needs, bool(rule.text), None, {}, summary)
    for name in sorted(registered.keys() - found.keys()):
        found[name] = MinerStatus(name, "", (), False, None, dict(registered[name].settings), "Not installed.")
    return list(found.values())


def sparql_of_miner(miner: type[Miner]) -> dict[str, str]:
    """Its `reads`, any other `.rq` files in its package's folder, and its `writes`."""
    named = {"": miner.reads} if isinstance(miner.reads, str) else miner.reads
    texts = {f"reads {name}".strip(): query for name, query in named.items() if query}
    if (module := Path(inspect.getfile(miner))).name == "__init__.py":
        files = {f"file {path.name}": path.read_text(encoding="utf-8") for path in sorted(module.parent.glob("*.rq"))}
        texts |= {name: text for name, text in files.items() if text not in (*texts.values(), miner.writes)}
    texts["writes"] = as_construct(miner.writes)
    return {role: dedent(text).strip() for role, text in texts.items()}


def sparql_of_rule(store: Store, name: str) -> dict[str, str]:
    """Nothing if the store has no such rule."""
    if (rule := stored_rules(store).get(name)) and not rule.text:
        raise Error(f"{name}: {NO_TEXT}")
    return {"rule": rule.text.strip()} if rule else {}


def warn_of_lapsed_settings(store: Store, miners: Sequence[Miner], given: Settings) -> None:
    """Warn of each setting that the last run had and this one lacks."""
    registered = registered_miners(store)
    for miner in (miner for miner in miners if miner.name in registered):
        for name, last in registered[miner.name].settings.items():
            if name not in given.get(miner.name, {}) and miner.settings.get(name, last) != last:
                message = "%s.%s was %r in the last run, and is now its default, %r: all is mined again"
                logging.getLogger("kb").warning(message, miner.name, name, last, miner.settings[name])


def _pending(store: Store, miner: Miner, needs: Sequence[str]) -> set[IRI]:
    with suppress(Error):  # a miner that cannot start, such as one that still needs a setting, has it all to do
        ledger = Ledger.of(store, miner, needs)
        return ledger.changes(ledger.backlog())
    return {*all_documents(store), *(all_versions(store) if miner.mines_versions else ())}
