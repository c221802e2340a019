"""The words and small tables that several kinds of answer share."""

from collections.abc import Callable, Iterable
from itertools import groupby, pairwise

from bjsim.answers.figures import CountRow, Earnings, Quality, Walking
from bjsim.confidence import SHOWN_SHARE
from bjsim.display.money import dollars, whole_dollars
from bjsim.display.page import Grid, percent, with_error
from bjsim.player.player import Player

_FEWEST_ROUNDS = 100  # of a count, for its error
N0_AND_SCORE = (
    "N0 is how long it takes for the expected win to reach one deviation. "
    "SCORE is the dollars won in 100 rounds by these bets, sized by Kelly to $10,000."
)


def in_a_sentence(
    money: Earnings, mean_bet: float = 1, error: float | None = None, aside: float = 0
) -> tuple[str, str]:
    """Return what it all comes to, for a reader who knows no terms. Both bets and the EV's `error` are in units."""
    bets = f"{whole_dollars(money.unit * mean_bet)} a round"
    if mean_bet % 1:
        bets += " on average"
    bets += f", {whole_dollars(money.unit * aside)} more on the side," if aside else ""
    verb = "can expect to win" if money.win_per_hour > 0 else "can expect to lose"
    doubt = (error or 0) * money.unit * money.rounds_per_hour
    hour = dollars(abs(money.win_per_hour))
    if doubt >= 0.005:
        hour += f" ± {dollars(doubt)}"
    return "In money", f"At {bets} and {money.rounds_per_hour:.0f} rounds an hour, you {verb} {hour} an hour."


def money_facts(money: Earnings) -> list[tuple[str, str]]:
    """Return the facts that give the win and its deviation in money."""

    def words(win: float, sd: float | None) -> str:
        return f"{dollars(win, signed=True)}, deviation {'-' if sd is None else dollars(sd)}"

    facts = [(f"Per hour ({money.rounds_per_hour:.0f} rounds)", words(money.win_per_hour, money.sd_per_hour))]
    if money.rounds_per_hour != 100:
        facts.insert(0, ("Per 100 rounds", words(money.win_per_100, money.sd_per_100)))
    if walking := money.walking:
        minutes = f"{walking.walk_minutes:g} minutes" if walking.walk_minutes else "no time"
        facts.append(("Walks to a new shoe", f"{walking.walks_per_hour:.1f} an hour, each taking {minutes}"))
    return facts


def walks_in_words(walking: Walking) -> str:
    """Return words such as `3.1 walks an hour, of 5 minutes`."""
    return f"{walking.walks_per_hour:.1f} walks an hour, of {walking.walk_minutes or 0:g} minutes"


def quality_fact(quality: Quality, rounds_per_hour: float) -> tuple[str, str]:
    """Return the fact that gives N0 and SCORE."""
    if quality.n0 is None:
        return "N0 and SCORE", "none: the EV is not positive"
    return (
        "N0 and SCORE",
        f"{quality.n0:,.0f} rounds, or {quality.n0 / rounds_per_hour:,.0f} hours; SCORE {quality.score:.1f}",
    )


def score_words(score: float | None) -> str:
    """Return a SCORE in words, or a dash for a game that is not beaten."""
    return f"{score:.1f}" if score else "-"


def pay_words(pays: float) -> str:
    """Return the pay of a side bet's line in words."""
    return f"{pays:g}" if pays > 0 else "lose" if pays else "push"


def player_notes(players: Iterable[tuple[str, Player]]) -> list[str]:
    """Return a note on each different player of some named rows, with the first row that has that player."""
    first: dict[str, str] = {}
    for name, player in players:
        first.setdefault(player.words(), name)
    return [f"{words}." if len(first) == 1 else f"{name}: {words}." for words, name in first.items()]


def count_grid(rows: list[CountRow], name: str, size: Callable[[float], str] = "{:g}".format) -> Grid:
    """Return the counts that came up often enough to show. `size` puts a bet in words."""
    lines = [
        [
            f"{row.true_count:+d}",
            percent(row.frequency),
            with_error(row.spread.ev or 0, row.spread.ev_se if row.spread.rounds >= _FEWEST_ROUNDS else None),
            f"{row.spread.sd:.3f}",
            _bet_words(row, size),
        ]
        for row in rows
        if row.frequency >= SHOWN_SHARE and row.spread.sd is not None
    ]
    return Grid([name, "Frequency", "Flat-bet EV", "Deviation", "Bet"], lines, 0)


def ramp_in_words(rows: list[CountRow], unit: float) -> str:
    """Return a ramp in words, such as `$25 at +1 or less; $100 at +2 to +3; $300 at +4 or more`."""
    by_bet = groupby(rows, lambda row: _bet_words(row, lambda bet: whole_dollars(bet * unit)))
    bets, starts = zip(*((bet, next(alike).true_count) for bet, alike in by_bet), strict=True)
    if len(bets) == 1:
        return f"{bets[0]} at any count"
    middle = [f"{low:+d} to {high - 1:+d}" if high - 1 > low else f"{low:+d}" for low, high in pairwise(starts[1:])]
    counts = [f"{starts[1] - 1:+d} or less", *middle, f"{starts[-1]:+d} or more"]
    return "; ".join(f"{bet} at {count}" for bet, count in zip(bets, counts, strict=True))


def _bet_words(row: CountRow, size: Callable[[float], str]) -> str:
    """Return the bet at a count in words, such as `2 x $150`, saying so if some rounds at that count are watched."""
    if not row.bet:
        return "sit out"
    words = f"{row.spots} x {size(row.bet)}" if (row.spots or 1) > 1 else size(row.bet)
    return f"{words} if seated" if row.played_rate is not None and row.played_rate < 1 - 1e-9 else words
