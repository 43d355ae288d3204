"""The `kb` command. Each module here without a leading underscore is one subcommand, loaded when it is named."""

import logging
import os
import signal
import sys
from importlib import import_module
from pathlib import Path

import click

from kb.cli._output import Warnings, warn
from ontology.errors import Error


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`--store` may follow the command too."""
        front, rest, given = [], [], iter(args)
        for arg in given:
            if arg == "--":
                rest += [arg, *given]
            elif arg == "--store":
                front.append(f"{arg}={next(given, '')}")
            else:
                (front if arg.startswith("--store=") else rest).append(arg)
        if "--store=" in front:
            raise click.BadOptionUsage("--store", "Option '--store' requires a folder or a URL.", ctx)
        return super().parse_args(ctx, front + rest)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"kb.cli.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.option(
    "--store",
    envvar="KB_STORE",
    default="kb-store",
    metavar="DIR|URL",
    help="The store's folder, or a SPARQL server's URL.  [default: $KB_STORE, else ./kb-store]",
)
@click.version_option(package_name="webcat-kb")
@click.pass_context
def kb(context: click.Context, store: str) -> None:
    """A knowledge base for the web: pages, documents and archives in; metadata, entities and places out."""
    from kb.api import KnowledgeBase

    context.obj = KnowledgeBase(store)


def main() -> None:
    """Run a command. Whatever the user can put right ends in one line, never a traceback."""
    logging.getLogger("kb").addHandler(Warnings())
    logging.getLogger("kb").propagate = False
    # The commands work in parallel through processes. NumPy's own threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        status = kb.main(prog_name="kb", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = error.exit_code
    except (click.Abort, KeyboardInterrupt):
        warn("kb: stopped; all that was committed is kept, and the same command goes on from there")
        status = 130
    except (Error, OSError, UnicodeError) as error:
        warn(f"kb: {error}")
        status = 1
    sys.exit(status)
