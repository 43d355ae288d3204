"""A store's folder: its format version, its lock, and its snapshots.

    store.json      the format version
    commits/N/      snapshots, each a whole Oxigraph database with its files' checksums; the highest N is the store
    unwritten       there until the first commit, which tells a new store from one that has lost its commits
    work-*/         the writer's private copy

Oxigraph's files never change once written, so a copy is a set of hard links. A commit is the renaming of a new
snapshot into `commits/`. Whatever a killed writer left half done is in its private copy, which the next one deletes.
"""

import fcntl
import json
import os
import shutil
import weakref
from contextlib import suppress
from pathlib import Path

from kb.store.base import FORMAT_VERSION
from kb.store.checksums import damaged_files, sync, write_checksums
from ontology.errors import StoreError

VERSION_FILE = "store.json"
UNWRITTEN_FILE = "unwritten"
_NEW_VERSION_FILE = "store.json.new"
_HARMLESS = {_NEW_VERSION_FILE, UNWRITTEN_FILE, "lost+found", ".DS_Store"}
"""What a folder may hold and still count as empty."""


class DamagedError(StoreError):
    """The newest commit is not whole, or there is none."""


class Lock:
    """A lock on a folder. The system lets go of it when the process ends, however it ends."""

    def __init__(self, folder: Path, mode: int) -> None:
        descriptor = os.open(folder, os.O_RDONLY)
        self.release = weakref.finalize(self, os.close, descriptor)
        try:
            fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
        except OSError:
            self.release()
            raise


def check_version(folder: Path) -> int:
    """A store's format version. Refuses a folder that is not a store of a format that this release reads."""
    try:
        version = json.loads((folder / VERSION_FILE).read_bytes())["format"]
        is_newer = version > FORMAT_VERSION
    except (FileNotFoundError, NotADirectoryError):
        raise StoreError(f"no store at {folder}: make one with `kb ingest`, or name another with --store") from None
    except (ValueError, KeyError, TypeError):
        raise StoreError(f"{folder / VERSION_FILE} is damaged: restore it from a backup") from None
    if is_newer:
        raise StoreError(
            f"the store at {folder} has format version {version}, and this release reads up to {FORMAT_VERSION}: "
            "install a newer webcat-kb"
        )
    return int(version)


def lock_for_writing(folder: Path, *, create: bool) -> Lock:
    """Become the store's one writer, making the store first if asked to."""
    is_new = create and not (folder / VERSION_FILE).exists()
    if not is_new:
        check_version(folder)
    elif folder.exists() and (not folder.is_dir() or set(os.listdir(folder)) - _HARMLESS):  # noqa: PTH208
        raise StoreError(f"{folder} exists and is not a store: name a new or empty folder")
    else:
        folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = Lock(folder, fcntl.LOCK_EX)
    except BlockingIOError:
        raise StoreError(
            f"another process is writing to the store at {folder}, which takes one writer at a time: "
            "wait for it to end (queries work meanwhile)"
        ) from None
    is_new = is_new and not (folder / VERSION_FILE).exists()  # another writer may have come and gone meanwhile
    if is_new:
        (folder / UNWRITTEN_FILE).touch()
    if is_new or check_version(folder) < FORMAT_VERSION:  # format 2 only adds lists, which each miner's next run starts
        (folder / _NEW_VERSION_FILE).write_text(json.dumps({"format": FORMAT_VERSION}) + "\n", encoding="utf-8")
        sync(folder / _NEW_VERSION_FILE)
        rename_durably(folder / _NEW_VERSION_FILE, folder / VERSION_FILE)
    (folder / "commits").mkdir(exist_ok=True)
    return lock


def snapshots(folder: Path) -> list[Path]:
    """The committed snapshots, oldest first."""
    return [folder / "commits" / str(number) for number in sorted(_numbers(folder))]


def newest_number(folder: Path | str) -> int:
    """The number of the last commit, or 0. The server asks before every query, so it does without pathlib."""
    return max(_numbers(folder), default=0)


def _numbers(folder: Path | str) -> list[int]:
    try:
        return [int(name) for name in os.listdir(f"{folder}/commits") if name.isdecimal()]  # noqa: PTH208
    except (FileNotFoundError, NotADirectoryError):
        return []


def newest(folder: Path) -> Path | None:
    """The snapshot that is the store, or None before the first commit."""
    return next(reversed(snapshots(folder)), None)


def hold_newest(folder: Path) -> tuple[Path, Lock] | None:
    """The newest snapshot, with a lock that keeps the writer from deleting it, or None before the first commit."""
    is_new = (folder / UNWRITTEN_FILE).exists()  # asked first, since the first commit may come at any moment
    while snapshot := newest(folder):
        # Either error means that a writer is deleting this one, so there is a newer one.
        with suppress(FileNotFoundError, BlockingIOError):
            lock = Lock(snapshot, fcntl.LOCK_SH)
            if snapshot.exists():
                require_whole(snapshot, damaged_files(snapshot, trust=lambda file: file.suffix == ".sst"))
                return snapshot, lock
    if not is_new:
        raise DamagedError(
            f"the store at {folder} is damaged: it has lost its commits. Restore it from a backup, or delete the "
            "folder to start again"
        )
    return None


def base_for_writing(folder: Path) -> Path | None:
    """The newest snapshot. Older ones are about to go, so it is read in full where it differs from them."""
    if not hold_newest(folder):
        return None
    *older, last = snapshots(folder)
    if older:
        shared = {file.stat().st_ino for snapshot in older for file in snapshot.iterdir()}
        require_whole(last, damaged_files(last, trust=lambda file: file.stat().st_ino in shared))
    return last


def require_whole(snapshot: Path, damaged: list[Path]) -> None:
    """Refuse a snapshot with damaged files. An older one is not taken in its place, as that would hide a loss."""
    if damaged:
        older = [other for other in snapshots(snapshot.parent.parent) if other != snapshot]
        more = f", as are {len(damaged) - 1} more" if damaged[1:] else ""
        way_back = f", or delete {snapshot} to go back to the earlier commit {older[-1].name}" if older else ""
        raise DamagedError(
            f"the file {snapshot / damaged[0].name} is damaged or missing{more}: "
            f"finish copying the store, or restore it from a backup{way_back}"
        )


def link_copy(snapshot: Path, target: Path) -> None:
    """Copy a snapshot into an empty folder, sharing the files that never change."""
    for file in snapshot.iterdir():
        if file.suffix == ".sst":
            with suppress(OSError):  # a file system without hard links gets a real copy
                (target / file.name).hardlink_to(file)
                continue
        shutil.copyfile(file, target / file.name)


def publish(folder: Path, snapshot: Path) -> None:
    """Make a finished snapshot the store."""
    write_checksums(snapshot, newest(folder))
    rename_durably(snapshot, folder / "commits" / str(newest_number(folder) + 1))
    (folder / UNWRITTEN_FILE).unlink(missing_ok=True)
    drop_old_snapshots(folder)


def drop_old_snapshots(folder: Path) -> None:
    """Delete all but the newest snapshot. One that a reader holds stays until a later call."""
    for snapshot in snapshots(folder)[:-1]:
        with suppress(BlockingIOError):
            lock = Lock(snapshot, fcntl.LOCK_EX)
            shutil.rmtree(snapshot.rename(folder / f"work-old-{snapshot.name}"))
            lock.release()


def drop_work(folder: Path) -> None:
    """Delete every private copy. Only the holder of the writer's lock may."""
    for work in folder.glob("work-*"):
        shutil.rmtree(work, ignore_errors=True)


def rename_durably(source: Path, target: Path) -> None:
    source.rename(target)
    sync(target.parent)
