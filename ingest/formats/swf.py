"""The basic data types of SWF."""


class CutShortError(Exception):
    """The data ends before a value does."""


class Reader:
    """Reads bytes and bit fields. A value of whole bytes starts at the next byte boundary."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._bit = 0

    def has_more(self) -> bool:
        return (self._bit + 7) // 8 < len(self._data)

    def take(self, size: int) -> bytes:
        start = (self._bit + 7) // 8
        self._move_to(8 * (start + size))
        return self._data[start : start + size]

    def number(self, size: int) -> int:
        return int.from_bytes(self.take(size), "little")

    def varying(self) -> int:
        """A number of one to five bytes, with seven bits in each."""
        value = 0
        for shift in range(0, 35, 7):
            byte = self.number(1)
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                break
        return value

    def string(self) -> bytes:
        start = (self._bit + 7) // 8
        end = self._data.find(b"\0", start)
        return self.take((len(self._data) if end < 0 else end) + 1 - start)[:-1]

    def bits(self, count: int) -> int:
        start = self._bit // 8
        self._move_to(self._bit + count)
        return int.from_bytes(self._data[start : (self._bit + 7) // 8]) >> (-self._bit % 8) & ((1 << count) - 1)

    def rectangle(self) -> None:
        """Skips a RECT."""
        self.take(0)
        self.bits(4 * self.bits(5))

    def matrix(self) -> None:
        """Skips a MATRIX."""
        self.take(0)
        for _ in ("scale", "rotation"):
            if self.bits(1):
                self.bits(2 * self.bits(5))
        self.bits(2 * self.bits(5))

    def _move_to(self, bit: int) -> None:
        if bit > 8 * len(self._data):
            raise CutShortError
        self._bit = bit
