"""Each miner, and what it has yet to do."""

import logging
from collections.abc import Sequence
from contextlib import suppress

from kb.marks import registered_miners
from kb.mining.catalogue import DEFAULT_MINERS, Catalogue, Settings
from kb.mining.pending import find_backlog
from kb.results.reports import MinerStatus
from kb.store.base import Store
from miners.base import Miner
from miners.shared.documents import all_documents
from ontology.errors import Error
from ontology.values import IRI


def statuses(store: Store, settings: Settings) -> list[MinerStatus]:
    catalogue, registered, documents = Catalogue(settings), registered_miners(store), all_documents(store)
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
            miner = catalogue.create(name)
            if name in registered and name not in settings:
                miner = type(miner)({k: v for k, v in registered[name].settings.items() if k in miner.defaults})
            pending[name] = _pending(store, miner, catalogue.needs_of(name), documents)
            # What a needed miner has yet to do may change this one's input.
            pending[name].update(*(pending[need] for need in miner.needs))
            summary = (miner.__doc__ or "").strip().partition("\n")[0]
            found[name] = MinerStatus(
                name, miner.version, tuple(miner.needs), name in defaults, len(pending[name]), miner.settings, summary
            )
    for name in sorted(registered.keys() - found.keys()):
        summary = "A rule." if registered[name].kind == "rule" else "Not installed."
        found[name] = MinerStatus(name, "", (), False, None, dict(registered[name].settings), summary)
    return list(found.values())


def warn_of_lapsed_settings(store: Store, miners: Sequence[Miner], given: Settings) -> None:
    """A setting holds for one run, so a run without it undoes what the last one did."""
    registered = registered_miners(store)
    for miner in (miner for miner in miners if miner.name in registered):
        for name, last in registered[miner.name].settings.items():
            if name not in given.get(miner.name, {}) and miner.settings.get(name, last) != last:
                message = "%s.%s was %r in the last run, and is now its default, %r: all is mined again"
                logging.getLogger("kb").warning(message, miner.name, name, last, miner.settings[name])


def _pending(store: Store, miner: Miner, needs: Sequence[str], documents: Sequence[IRI]) -> set[IRI]:
    with suppress(Error):  # a miner that cannot start, such as one that still needs a setting, has it all to do
        backlog = find_backlog(store, miner, needs, documents)
        return backlog.pending | backlog.gone
    return set(documents)
