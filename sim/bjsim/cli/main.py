"""The `bjsim` command. Nothing heavy is imported until a command needs it."""

import gc
import os
import sys
from typing import Any

import click

from bjsim.cli import counting, playing, simulating, solving
from bjsim.cli.output import prepare_streams
from bjsim.errors import InputError
from bjsim.version import VERSION


class _Commands(click.Group):
    """Gives every command the same exit statuses, and lists them in the order of use."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        prepare_streams()
        gc.set_threshold(100_000)  # imports and compiling make many objects and little garbage
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("Stopped.", err=True)
            ctx.exit(130)
        except BrokenPipeError:  # the reader, such as `head`, has all it wants
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(VERSION, prog_name="bjsim")
def main() -> None:
    """Simulate, solve and play blackjack.

    \b
    Example:
      bjsim run --rules h17 --decks 6 --hands 1e7
    """


for _command in (
    simulating.run,
    simulating.compare,
    simulating.sweep,
    simulating.report,
    solving.solve,
    solving.hand,
    solving.strategy,
    counting.ramp,
    counting.risk,
    counting.indices,
    playing.play,
    playing.replay,
):
    main.add_command(_command)
