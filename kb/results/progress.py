"""How long work tells its caller where it stands."""

from collections.abc import Callable
from typing import Self

Progress = Callable[[str], None]
"""Called now and then with one line that says how far the work has come."""


class Step(str):
    """A line of progress that also has the numbers for a bar.

    `done` is out of `total`, which is None if it is not known. The rate shown is that of `items`, or else of `done`.
    """

    done: float
    total: float | None
    items: float

    def __new__(cls, line: str, done: float = 0, total: float | None = None, *, items: float | None = None) -> Self:
        step = super().__new__(cls, line)
        step.done, step.total, step.items = done, total, done if items is None else items
        return step
