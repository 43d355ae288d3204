"""`kb diff`"""

import click

from kb.api import KnowledgeBase
from kb.cli._output import binary_stdout, warn


@click.command()
@click.argument("url")
@click.argument("before", required=False, metavar="[WHEN")
@click.argument("after", required=False, metavar="[WHEN]]")
@click.pass_obj
def command(base: KnowledgeBase, url: str, before: str | None, after: str | None) -> None:
    """Show what changed in a page's main text.

    It compares the last two captures that differ, or one time with the newest, or two times. WHEN is a year, month,
    day or time, and stands for the last page captured by its end.
    """
    diff = base.diff(url, before, after)
    if diff:
        binary_stdout().write(f"{diff}\n".encode())
    elif before is None:
        warn(f"no change: no earlier capture has another main text than {diff.after.capture}")
    else:
        warn(f"no change in the main text from {diff.before.capture} to {diff.after.capture}")
