"""A line of progress with its bar, its rate and the time left."""

import unicodedata

from kb.results.progress import Step

_BAR_COLUMNS = 30
_SECONDS_TO_JUDGE = 1
"""A rate over less time says little."""


def stage_of(line: str) -> str:
    return line.partition(":")[0] if ":" in line else ""


class Bar:
    """Measures each stage from its first step that has done something, as workers take a while to start."""

    def __init__(self) -> None:
        self._starts: dict[str, tuple[float, Step]] = {}

    def note(self, line: str, now: float) -> None:
        if isinstance(line, Step):
            start = self._starts.get(stage := stage_of(line))
            if start is None or not start[1].items or line.items < start[1].items:
                self._starts[stage] = now, line

    def figures(self, line: str, now: float) -> str:
        """Such as "42%, 35/s, 1:20 left", with as much as is known."""
        if not isinstance(line, Step):
            return ""
        began, first = self._starts[stage_of(line)]
        parts = [f"{int(100 * _share(line))}%"] if line.total else []
        if (seconds := now - began) >= _SECONDS_TO_JUDGE and line.items > first.items:
            rate = (line.items - first.items) / seconds
            parts.append(f"{rate:,.{0 if rate >= 10 else 1}f}/s")
            if line.total and first.done < line.done < line.total:
                parts.append(_clock(seconds * (line.total - line.done) / (line.done - first.done)) + " left")
        return ", ".join(parts)

    def drawn(self, line: str, text: str, now: float, columns: int) -> str:
        """The bar and the figures, then as much of the line's `text` as fits."""
        front = self.figures(line, now)
        if isinstance(line, Step) and line.total:
            width = min(_BAR_COLUMNS, columns // 6)
            front = f"[{'#' * int(width * _share(line)):-<{width}}] {front}"
        return _fitted(f"{front}  {text}".lstrip(), columns)


def _share(step: Step) -> float:
    return min(1, step.done / step.total) if step.total else 0


def _clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def _fitted(text: str, columns: int) -> str:
    """A line that wraps cannot be rewritten in place."""
    for at, character in enumerate(text):
        columns -= 1 + (unicodedata.east_asian_width(character) in "WF")
        if columns < 0:
            return text[:at]
    return text
