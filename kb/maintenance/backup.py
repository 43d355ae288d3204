"""Copying a store's newest commit into a new store."""

import fcntl
import glob
import os
import shutil
from contextlib import suppress
from pathlib import Path

from kb.store import folder
from kb.store.checksums import damaged_files, sync
from ontology.errors import StoreError


def copy_store(store: Path, target: Path) -> None:
    """The copy shares no file with the store, and appears only when it is whole and agrees with the checksums."""
    folder.check_version(store)
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise StoreError(f"{target} already exists: name a new or empty folder for the copy")
    target = target.resolve()
    if store.resolve() in target.parents:
        raise StoreError(f"{target} lies inside the store: name a folder elsewhere")
    partial = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        _drop_abandoned_copies(target)
        (partial / "commits").mkdir(parents=True)
        lock = folder.Lock(partial, fcntl.LOCK_EX)
        _copy_durably(store / folder.VERSION_FILE, partial / folder.VERSION_FILE)
        if held := folder.hold_newest(store):
            copy = shutil.copytree(held[0], partial / "commits" / held[0].name, copy_function=_copy_durably)
            folder.require_whole(held[0], damaged_files(copy))
        else:
            (partial / folder.UNWRITTEN_FILE).touch()
        lock.release()
        folder.rename_durably(partial, target)
    except OSError as error:
        raise StoreError(f"cannot copy the store to {target}: {str(error)[:300]}") from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _drop_abandoned_copies(target: Path) -> None:
    """Delete what killed backups left beside the target. One that is under way holds its lock."""
    for partial in target.parent.glob(f".{glob.escape(target.name)}.[0-9]*.part"):
        with suppress(OSError):
            lock = folder.Lock(partial, fcntl.LOCK_EX)
            shutil.rmtree(partial)
            lock.release()


def _copy_durably(source: str | Path, target: str | Path) -> None:
    sync(shutil.copyfile(source, target))
