"""Options that several commands take."""

import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ingest.limits import Limits
from kb.reading.selection import DEFAULT_KM, SelectionArguments, point
from ontology.errors import Error

Command = Callable[..., None]

_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}


class Size(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """A number of bytes, such as 5000, 20MB or 1.5G."""

    name = "size"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        size = re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmg]i?)?b?", str(value).strip().lower())
        if not size or not float(size[1]):
            self.fail(f"{value!r} is not a size: write 5000, 20MB or 1.5GB", param, ctx)
        return int(float(size[1]) * _UNITS[size[2] or ""])


seconds = click.FloatRange(0, 10**7, min_open=True)

table_format = click.option("--format", type=click.Choice(["table", "json", "csv"]), default="table", show_default=True)


_SELECTION = (
    click.option("--collection", multiple=True, metavar="NAME", help="Captured in this collection. May be repeated."),
    click.option("--site", multiple=True, metavar="HOST", help="From this host or its subdomains. May be repeated."),
    click.option("--in", "place", metavar="PLACE", help="About this place or one within it: a name, code or IRI."),
    click.option("--near", metavar="LAT,LON", help="About a place near this point."),
    click.option("--km", type=float, metavar="N", help=f"How near.  [default: {DEFAULT_KM}]"),
    click.option("--language", metavar="LANGUAGE", help="In this language: pt, pt-BR or Portuguese."),
    click.option("--type", "media_type", metavar="TYPE", help="Of this type: application/pdf, pdf or office."),
    click.option("--year", type=int, metavar="YEAR", help="Issued in this year."),
    click.option("--captured", metavar="WHEN", help="Captured in this year, month or day, or FROM..UNTIL."),
    click.option("--matching", metavar="WORDS", help="With all of these words, written as for `kb search`."),
)


def selection(command: Command) -> Command:
    """Gives the command `selection`: the flags that were given, as the API's keyword arguments."""

    @wraps(command)
    def with_selection(*args: Any, **kwargs: Any) -> None:
        values = {name: kwargs.pop(name) for name in SelectionArguments.__annotations__}
        given = {name: value for name, value in values.items() if value not in (None, ())}
        if "near" in given:
            given["near"] = point(given["near"])
        command(*args, selection=given, **kwargs)

    for option in reversed(_SELECTION):
        option(with_selection)
    return with_selection


def workers(command: Command) -> Command:
    """Gives the command `workers` and `scheduler`."""
    count = click.option(
        "--workers", type=click.IntRange(1), metavar="N", help="Processes.  [default: one for each core]"
    )
    scheduler = click.option("--scheduler", metavar="ADDRESS", help="Work on the Dask cluster at this address.")
    return count(scheduler(command))


def limits(command: Command) -> Command:
    """Gives the command `limits`."""
    default = Limits()

    @click.option(
        "--max-size", type=Size(), default=f"{default.size // 10**6}MB", show_default=True, help="Of one document."
    )
    @click.option(
        "--max-decompressed",
        type=Size(),
        default=f"{default.decompressed // 10**6}MB",
        show_default=True,
        help="Of one document's compressed parts.",
    )
    @click.option(
        "--max-nesting",
        type=click.IntRange(1),
        default=default.nesting,
        show_default=True,
        help="Of one document's elements or brackets.",
    )
    @click.option(
        "--max-seconds", type=seconds, default=default.seconds, show_default=True, help="To parse one document."
    )
    @wraps(command)
    def with_limits(
        *args: Any, max_size: int, max_decompressed: int, max_nesting: int, max_seconds: float, **kwargs: Any
    ) -> None:
        given = Limits(size=max_size, decompressed=max_decompressed, nesting=max_nesting, seconds=max_seconds)
        command(*args, limits=given, **kwargs)

    return with_limits


def settings(command: Command) -> Command:
    """Gives the command `settings`: those of the file, overridden by the flags."""

    @click.option(
        "--settings",
        "path",
        envvar="KB_SETTINGS",
        type=Path,
        metavar="FILE",
        help="Miners' settings, in TOML.  [default: $KB_SETTINGS]",
    )
    @click.option("--set", "flags", multiple=True, metavar="MINER.NAME=VALUE", help="One setting of a miner.")
    @wraps(command)
    def with_settings(*args: Any, path: Path | None, flags: tuple[str, ...], **kwargs: Any) -> None:
        merged: dict[str, dict[str, Any]] = {}
        if path:
            from kb.mining.catalogue import read_settings

            merged = read_settings(path)
        for flag in flags:
            setting = re.fullmatch(r"([^=]+)\.([^.=]+)=(.*)", flag, re.DOTALL)
            if not setting:
                raise Error(f"--set takes MINER.NAME=VALUE, such as language.method=lin, not {flag!r}")
            merged.setdefault(setting[1], {})[setting[2]] = setting[3]
        command(*args, settings=merged, **kwargs)

    return with_settings
