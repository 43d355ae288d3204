"""Counts as shares of a whole."""

from collections import Counter

_MOST_ROWS = 20


def percent(part: float, whole: float) -> float | None:
    """A share in percent, or None if the whole is 0."""
    return round(100 * part / whole, 1) if whole else None


def commonest(counts: Counter[str], most: int = _MOST_ROWS) -> list[tuple[str, int, float | None]]:
    """The commonest values, each with its count and share."""
    ordered = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return [(name, count, percent(count, counts.total())) for name, count in ordered[:most]]


def shares(counts: Counter[str]) -> list[tuple[str, int, float | None]]:
    """The commonest values, and then all others as one."""
    if len(counts) <= _MOST_ROWS + 1:
        return commonest(counts, len(counts))
    rows = commonest(counts)
    rest = counts.total() - sum(count for _, count, _ in rows)
    return [*rows, (f"({len(counts) - len(rows):,} others)", rest, percent(rest, counts.total()))]


def top_level_domain(host: str) -> str:
    label = host.rstrip(".").rpartition(".")[2]
    return "(none)" if not label or label.isdigit() or ":" in label else label
