"""The messages in an mbox file, and the files that are attached to a message."""

import re
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from typing import IO
from urllib.parse import quote

from ingest.capture import Capture, Unreadable
from ingest.media_types import MAIL
from ingest.sniff_text import message_type
from ingest.sources.reading import MOST_LEVELS, Origin, Reading
from ontology.errors import DocumentError

# https://www.rfc-editor.org/rfc/rfc4155#appendix-A
_FROM_LINE = re.compile(rb"From \S*[^\n]{0,200} \d\d?:\d\d[^\n]{0,40}\n")
_QUOTED_FROM = re.compile(rb">+From ")
_FIELD = re.compile(rb"[\w-]+:")
_MESSAGE_ID = re.compile(rb"^Message-ID:\s*<([!-=?-~]{1,200})>", re.IGNORECASE | re.MULTILINE)
_BLANK_LINE = re.compile(rb"\r?\n\r?\n")


def is_mbox(head: bytes) -> bool:
    start = _FROM_LINE.match(head)
    return bool(start and _FIELD.match(head, start.end()))


def read_mbox(file: IO[bytes], origin: Origin, reading: Reading) -> Iterator[Capture | Unreadable]:
    """Each message, under the file's address and its own Message-ID, so that it keeps that address as others go."""
    for number, (message, size) in enumerate(_messages(file, reading.limits.size), 1):
        where = f"{origin.name}, message {number}"
        try:
            reading.limits.check_size(size)
        except DocumentError as error:
            yield Unreadable(where, error.cause, error.detail)
            continue
        named = _MESSAGE_ID.search(_BLANK_LINE.split(message, 1)[0])
        url = f"{origin.url}/{quote(named[1], safe='@') if named else sha256(message).hexdigest()[:20]}"
        repeat = reading.addresses.count(url)
        capture = Capture(url if repeat == 1 else f"{url},{repeat}", message, headers={"content-type": MAIL})
        yield from with_attachments(capture, where, reading)


def _messages(file: IO[bytes], largest: int) -> Iterator[tuple[bytes, int]]:
    """Each message, cut off at `largest`, and its whole size."""
    file.seek(0)
    file.readline()
    message, size = bytearray(), 0
    following = file.readline(1 << 20)
    while line := following:
        following = file.readline(1 << 20)
        if _FROM_LINE.match(line) and _FIELD.match(following):
            yield bytes(message).rstrip(b"\r\n") + b"\n", size
            message, size = bytearray(), 0
        elif (size := size + len(line)) <= largest:
            message += line[1:] if _QUOTED_FROM.match(line) else line
    yield bytes(message).rstrip(b"\r\n") + b"\n", size


def with_attachments(capture: Capture, where: str, reading: Reading, level: int = 0) -> Iterator[Capture | Unreadable]:
    """A document and, if it is a message, its attachments. They come from strangers, so each is only ever itself."""
    claimed = capture if capture.status else reading.addresses.claim(capture, where, where.partition(", message ")[0])
    yield claimed
    hints = [capture.headers.get("content-type", "")]
    if isinstance(claimed, Unreadable) or not message_type(capture.body[:8192].decode("utf-8-sig", "replace"), hints):
        return
    from ingest.formats import mail

    try:
        parts = mail.parts_of(mail.parse(capture.body))
        attachments = [(mail.name_of(part), mail.bytes_of(part), mail.type_of(part)) for part in parts.attached]
    except (DocumentError, RecursionError):  # the parser reports it
        return
    if parts.embedded:
        reading.skipped["embedded parts"] += len(parts.embedded)
    seen: Counter[str] = Counter()
    for name, body, content_type in attachments:
        step = quote(name.strip(".") or "attachment", safe="", errors="replace")
        seen[step] += 1
        url = f"{capture.url}/{step}" if seen[step] == 1 else f"{capture.url}/{seen[step]}/{step}"
        if level >= MOST_LEVELS:
            yield Unreadable(url, "too deep", f"it is attached within more than {MOST_LEVELS} messages")
        else:
            attachment = Capture(url, body, headers={"content-type": content_type})
            yield from with_attachments(attachment, f"{where}#{step}", reading, level + 1)
