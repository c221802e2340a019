"""`strategy list` and `strategy show`."""

from typing import Any

import click

from bjsim.cli import options
from bjsim.cli.output import note, show
from bjsim.work.options import Play, Stakes


@click.group()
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


@strategy.command("show", epilog=options.RULE_WORDS)
@click.argument("source", metavar="NAME|FILE")
@options.together(
    options.dealt_game, options.flags(Play, only=["indices", "count", "start", "ramp", "true_count", "deck_estimate"])
)
@options.together(options.flags(Stakes, only=["unit"]), options.chart_out, options.output_format)
def show_strategy(source: str, out: str | None, style: str, **typed: Any) -> None:
    """Print or draw a chart, or list a set of indices, with whatever was assumed in reading it.

    With --indices the chart has them in its cells, and with --ramp the bets below. Solved indices are for
    hi-lo unless --count says otherwise.

    \b
    Examples:
      bjsim strategy show basic --rules h17 --out card.png
      bjsim strategy show basic --indices solved-18 --ramp 0:1,2:4,4:12 --unit 25 --out card.pdf
      bjsim strategy show illustrious-18
    """
    from bjsim.player.chart import check_chart_file
    from bjsim.studies.strategy import understood

    rules = options.take_rules(typed)
    check_chart_file(out)
    shown, save = understood(rules, source, **options.given(typed))
    show(style, shown)
    if out is not None:
        note(f"Saved {save(out)}")
