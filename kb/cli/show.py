"""`kb show`"""

import click

from kb.api import KnowledgeBase
from kb.cli._output import binary_stdout, warn


@click.command()
@click.argument("url")
@click.option("--at", metavar="WHEN", help="Take the last page captured by the end of this year, month, day or time.")
@click.option("--raw", is_flag=True, help="Write the original bytes, from the archive, in place of the text.")
@click.pass_obj
def command(base: KnowledgeBase, url: str, at: str | None, raw: bool) -> None:
    """Show a capture's main text, or its original bytes."""
    if raw:
        binary_stdout().write(base.raw(url, at))
        return
    page = base.show(url, at)
    warn(str(page.capture) + (f": {page.capture.problem}" if page.capture.problem else ""))
    if page.text:
        binary_stdout().write(f"{page}\n".encode())
    else:
        warn("it has no text; --raw gives its bytes")
