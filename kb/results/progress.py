"""How long work tells its caller where it stands."""

from collections.abc import Callable

Progress = Callable[[str], None]
"""Called now and then with one line that says how far the work has come."""
