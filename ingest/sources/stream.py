"""A file's bytes, decompressed if need be, read through a window that can look ahead and get past damage."""

import re
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import IO

from ingest.sources.compression import ERRORS, Compression

_READ = 1 << 16
_HELD = 1 << 20
_LONGEST_MATCH = 1 << 14


class Stream:
    """`record_start` matches where a record begins: after damage, reading goes on at a member (or frame) that does."""

    def __init__(self, file: IO[bytes], record_start: re.Pattern[bytes], compression: Compression | None) -> None:
        self.damage: list[tuple[int, str]] = []
        """The offset and the cause of each member that could not be read to its end. The reader empties it."""
        self._file = file
        self._record_start = record_start
        self._buffer = bytearray()
        self._position = file.tell()
        self._members: deque[tuple[int, int]] = deque()  # where each starts in the stream, and in the file
        self._chunks = self._decompress(compression) if compression else iter(lambda: file.read(_READ), b"")

    def offset(self) -> int:
        """Where in the file the next byte is or, if compressed, the member that holds it."""
        while len(self._members) > 1 and self._members[1][0] <= self._position:
            self._members.popleft()
        return self._members[0][1] if self._members else self._position

    def peek(self, size: int, *, after: int = 0) -> bytes:
        """The next bytes, or those that come `after` so many more. Fewer only at the end."""
        while len(self._buffer) < after + size and (chunk := next(self._chunks, None)) is not None:
            self._buffer += chunk
        return bytes(memoryview(self._buffer)[after : after + size])

    def read(self, size: int) -> bytes:
        data = self.peek(size)
        del self._buffer[:size]
        self._position += len(data)
        return data

    def skip_to(self, pattern: re.Pattern[bytes]) -> None:
        """Moves to the next match, or to the end."""
        while True:
            window = self.peek(4 * _LONGEST_MATCH)
            if match := pattern.search(window):
                self.read(match.start())
                return
            if len(window) < 4 * _LONGEST_MATCH:
                self.read(len(window))
                return
            self.read(3 * _LONGEST_MATCH)

    def _decompress(self, compression: Compression) -> Iterator[bytes]:
        data = b""  # read ahead; a file in a ZIP archive is slow to seek in
        while data := (data + self._file.read(_READ) if len(data) < _READ else data):
            if data := data.lstrip(b"\0\r\n"):
                start = self._file.tell() - len(data)
                self._members.append((self._position + len(self._buffer), start))
                data = yield from self._member(compression, start, data)

    def _member(self, compression: Compression, start: int, data: bytes) -> Generator[bytes, None, bytes]:
        """Yields the bytes of the member that begins with `data`, and returns what has been read beyond it."""
        inflater = compression.decompressor()
        held = bytearray()  # until the checksum has been seen, where the member is small enough for that
        try:
            while not inflater.eof and (not inflater.needs_input or (data := data or self._file.read(_READ))):
                held += inflater.decompress(data, _HELD)
                data = b""
                if len(held) > 2 * _HELD:
                    yield bytes(held[:_HELD])
                    del held[:_HELD]
        except ERRORS:
            cause = "corrupt"
        else:
            if inflater.eof:
                yield bytes(held)
                return inflater.unused_data
            cause = "truncated"
        following = self._next_member(compression, start + 1)
        self.damage.append((start, "corrupt" if following else cause))
        # The last record is the damaged one. There are others only where the file was compressed as a whole.
        yield bytes(held[: max((record.start() for record in self._record_start.finditer(held)), default=0)])
        return following

    def _next_member(self, compression: Compression, start: int) -> bytes:
        """The first bytes of the next member that starts a record, if there is one."""
        while len(window := self._read_at(start)) > len(compression.magic):
            found = window.find(compression.magic)
            if found < 0:
                start += len(window) - len(compression.magic) + 1
                continue
            data = self._read_at(start + found, compression.block)
            with suppress(*ERRORS):
                if self._record_start.match(compression.decompressor().decompress(data, _LONGEST_MATCH)):
                    return data
            start += found + 1
        return b""

    def _read_at(self, offset: int, size: int = _READ) -> bytes:
        self._file.seek(offset)
        return self._file.read(size)
