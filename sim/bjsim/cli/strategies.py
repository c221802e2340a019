"""`strategy list` and `strategy show`."""

from typing import Any

import click

from bjsim.cli import options
from bjsim.cli.help import Grouped, Listed
from bjsim.cli.output import note, show
from bjsim.options.keywords import CardKeywords, GameKeywords, PlanKeywords


@click.group(cls=Listed)
def strategy() -> None:
    """List the strategies, or show one as it was understood.

    \b
    Example:
      bjsim strategy show basic --rules h17
    """


@strategy.command("list")
@options.output_format
def list_strategies(style: str) -> None:
    """List the charts, counts and index plays that go by name.

    \b
    Example:
      bjsim strategy list
    """
    from bjsim.answers.charts import strategy_list

    show(style, strategy_list())


@strategy.command("show", cls=Grouped, everyday="rules decks game count indices ramp unit like out style")
@click.argument("strategy", metavar="[NAME|FILE]", required=False)
@options.flags(GameKeywords, PlanKeywords, CardKeywords)
@options.chart_out
@options.output_format
def show_strategy(out: str | None, style: str, **flags: Any) -> None:
    """Print or draw a chart, or list a set of indices, with whatever was assumed in reading it.

    With --indices the chart has them in its cells, and with --ramp the bets below. Solved indices are for
    hi-lo unless --count says otherwise.

    \b
    Examples:
      bjsim strategy show basic --rules h17 --out card.png
      bjsim strategy show basic --indices solved-18 --ramp 0:1,2:4,4:12 --unit 25 --out card.pdf
      bjsim strategy show --from results/tables --out card.png
      bjsim strategy show illustrious-18
    """
    from bjsim.answers.card import check_chart_file
    from bjsim.player.card import NOT_ON_A_CARD
    from bjsim.studies.strategy import understood
    from bjsim.work.plans import read_options

    check_chart_file(out)
    shown, save = understood(read_options(flags, leave_out=NOT_ON_A_CARD))
    show(style, shown)
    if out is not None:
        note(f"Saved {save(out)}")
