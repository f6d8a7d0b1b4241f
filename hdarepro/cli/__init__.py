"""The command line. Each command imports what it needs when it runs, so that --help is quick."""

import io
import logging
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from hdarepro import __version__
from hdarepro.cli import data
from hdarepro.cli.shared import say
from hdarepro.errors import ON_COMMAND_LINE, ChoiceError, InputError, switched

NAMES = "predict run configs table figure bibtex compare report init methods schema splits verify"

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for name in NAMES.split():  # each is the function of its name, in the file of its name
    app.command()(getattr(import_module(f"hdarepro.cli.{name}"), name))
app.add_typer(data.app, name="data")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"hdarepro {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool,
        typer.Option("--version", is_eager=True, callback=_show_version, help="Show the version."),
    ] = False,
) -> None:
    """Domain-adaptation baselines, from YAML spec to paper-style table.

    Example: hdarepro run quickstart
    """


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        text = record.getMessage()
        say(text if text.startswith(("warning: ", "error: ")) else f"note: {text}")


def main(arguments: list[str] | None = None) -> None:
    """Exit 0: done. 1: some jobs or checks failed. 2: bad input. 130: interrupted."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # tables hold → and ±
    logging.getLogger("hdarepro").handlers = [_Notices()]
    try:
        try:
            with switched(ON_COMMAND_LINE):
                app(arguments, prog_name="hdarepro")
        finally:
            sys.stdout.flush()
    except ChoiceError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except InputError as error:
        say(f"error: {error}")
        sys.exit(2)
    except MemoryError as error:
        say(f"error: out of memory ({error}); use fewer rows or features, or raise the limit")
        sys.exit(2)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            place = f"{error.filename}: " if error.filename else ""
            say(f"error: {place}{error.strerror or error}")
        if error.filename is None:  # stdout failed, and Python would try it again on the way out
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        sys.exit(2)
