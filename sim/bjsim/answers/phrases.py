"""The words and small tables that several kinds of answer share."""

from collections.abc import Callable
from typing import Any

from bjsim.answers.saved import Records
from bjsim.display.money import dollars
from bjsim.display.page import Grid, counted, percent, with_error
from bjsim.rulebook.rules import Rules, game_of

PARTIAL = "Partial: stopped by Ctrl-C. These figures are for the rounds that were finished."
_SHOWN_SHARE, _FEWEST_ROUNDS = 0.0005, 100  # of a count, for a row; and for its error


def count_name(figures: dict[str, Any]) -> str:
    """What the bets go by."""
    return "True count" if figures["balanced"] else "Running count"


def column_title(rules: Rules) -> str:
    """What the columns of this game's tables are."""
    game = game_of(rules)
    return f"{game.dealer_name}'s {game.columns.title}"


def describe_play(figures: dict[str, Any], *, ramp: bool = True) -> str:
    """The way of playing in a few words."""
    parts = [f"Strategy {figures['strategy']}", figures.get("count"), figures.get("indices")]
    if figures.get("true_count", "floor") != "floor":
        parts.append(f"true count by {figures['true_count']}")
    if figures.get("deck_estimate", "exact") != "exact":
        parts.append(f"{figures['deck_estimate']}-deck estimates")
    if figures.get("side_count"):
        parts.append("ace side count")
    if ramp and figures.get("ramp", "0:1") != "0:1":
        parts.append(f"ramp {figures['ramp']}")
    moves = (("enter", "in at"), ("leave", "out below"), ("abandon", "new shoe at"))
    parts += [f"{words} {figures[key]:+d}" for key, words in moves if figures.get(key) is not None]
    if figures["spots"] > 1:
        parts.append(f"{figures['spots']} spots")
    if figures["others"]:
        parts.append(counted(figures["others"], "other player"))
    return ", ".join(filter(None, parts))


def error_note(figures: dict[str, Any]) -> str:
    """What follows the ±, and which estimator gave it."""
    if figures["ev_se"] is None:
        return f"({figures['estimator']} estimator; too few rounds with a bet to state an error)"
    exact = figures["ev_se"] == 0 and figures["estimator"] == "expected" and figures["mean_bet"] > 0
    return f"({'exact' if exact else 'standard error'}; {figures['estimator']} estimator)"


def money_facts(figures: dict[str, Any]) -> list[tuple[str, str]]:
    """Win and deviation in money."""
    facts = []
    for key, label in (("100", "Per 100 rounds"), ("hour", f"Per hour ({figures['rounds_per_hour']:.0f} rounds)")):
        win, sd = dollars(figures[f"win_per_{key}"], signed=True), figures[f"sd_per_{key}"]
        facts.append((label, f"{win}, deviation {'-' if sd is None else dollars(sd)}"))
    return facts


def quality_fact(figures: dict[str, Any]) -> tuple[str, str]:
    """N0 and SCORE."""
    if figures["n0"] is None:
        return "N0 and SCORE", "none: the EV is not positive"
    hours = figures["n0"] / figures["rounds_per_hour"]
    return "N0 and SCORE", f"{figures['n0']:,.0f} rounds, or {hours:,.0f} hours; SCORE {figures['score']:.1f}"


def count_grid(records: Records, name: str, bet: Callable[[dict[str, Any]], str]) -> Grid:
    """The counts that came up in at least one round of two thousand."""
    rows = [
        [
            f"{one['true_count']:+d}",
            percent(one["frequency"]),
            with_error(one["ev"], one["ev_se"] if one["rounds"] >= _FEWEST_ROUNDS else None),
            f"{one['sd']:.3f}",
            bet(one),
        ]
        for one in records
        if one["frequency"] >= _SHOWN_SHARE and one["sd"] is not None
    ]
    return Grid([name, "Frequency", "Flat-bet EV", "Deviation", "Bet"], rows, 0)


def bet_words(row: dict[str, Any], size: str) -> str:
    """`2 x $150`; and whether some rounds at this count are watched."""
    if not row["bet"]:
        return "sit out"
    words = f"{row['spots']} x {size}" if row.get("spots", 1) > 1 else size
    return f"{words} if seated" if row.get("played_rate", 1) < 1 - 1e-9 else words


def ramp_in_words(by_count: Records, unit: float, money: Callable[[float], str]) -> list[tuple[str, str]]:
    """Each step's counts and its bet."""
    steps: list[tuple[int, str]] = []
    for row in by_count:
        words = bet_words(row, money(row["bet"] * unit))
        if not steps or steps[-1][1] != words:
            steps.append((row["true_count"], words))
    if len(steps) == 1:
        return [("any count", steps[0][1])]
    ends = [start - 1 for start, _ in steps[1:]]
    middle = [
        f"{start:+d}" if start == end else f"{start:+d} to {end:+d}"
        for (start, _), end in zip(steps[1:], ends[1:], strict=False)
    ]
    counts = [f"{ends[0]:+d} or less", *middle, f"{steps[-1][0]:+d} or more"]
    return list(zip(counts, (words for _, words in steps), strict=True))


def pay_words(pays: float) -> str:
    """Of a side bet's line."""
    return f"{pays:g}" if pays > 0 else "lose" if pays else "push"
