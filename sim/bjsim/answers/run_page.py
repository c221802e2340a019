"""The record of one simulation, and how it reads."""

from bjsim.answers.asked import AskedOfPlayer
from bjsim.answers.figures import CutRow, Earnings, Figures, PlainAverage, RunTables, SideBetDealt, WithSideBets
from bjsim.answers.phrases import (
    N0_AND_SCORE,
    count_grid,
    in_a_sentence,
    money_facts,
    not_worth_playing,
    pay_words,
    quality_fact,
    score_words,
)
from bjsim.confidence import critical_value, decimals
from bjsim.display.money import dollars
from bjsim.display.page import Grid, Page, counted, percent, with_error
from bjsim.options.plan import Money
from bjsim.storage.json_records import JsonRecord, nested, optional

_CUTS_LISTED = 8


class RunRecord(JsonRecord):
    """All that a run found."""

    asked: AskedOfPlayer
    figures: Figures
    plain: PlainAverage
    seconds: float
    plan_money: Money = nested()
    tables: RunTables = nested()
    by_penetration: list[CutRow] | None = optional()
    money: Earnings


def run_page(run: RunRecord) -> Page:
    """Return the page of a run, which starts with the edge."""
    figures = run.figures
    player = run.asked.player
    facts = [] if figures.house_edge is None else [_headline(figures.house_edge, run)]
    on_the_side = sum(bet.mean_bet for bet in figures.aside.side_bets) if figures.aside else 0
    facts.append(in_a_sentence(run.money, figures.mean_bet, figures.total[1], on_the_side))
    facts.append(("EV per round", f"{with_error(figures.ev, figures.ev_se)}  {_error_note(figures)}"))
    if figures.estimator == "expected":
        average = with_error(run.plain.plain_ev, run.plain.plain_ev_se)
        facts.append(("The rounds' average", f"{average}  (with the luck of the draw left in)"))
    facts += [
        ("Deviation", "-" if figures.sd is None else f"{figures.sd:.3f} units per round"),
        *_rate_facts(figures),
        *_counting_facts(run),
    ]
    grids = []
    notes = []
    if aside := figures.aside:
        total = with_error(aside.total_ev, aside.total_ev_se)
        facts.append(("With the side bets", f"EV {total}, deviation {aside.total_sd or 0:.3f} units per round"))
        grids.append(_side_grid(aside))
        notes += [_pays_note(bet) for bet in aside.side_bets if "=" not in bet.name]
    if figures.counted:
        grids.append(count_grid(figures.counted.by_count, player.count_name, run.money.unit))
    facts += money_facts(run.money)
    if verdict := not_worth_playing(run.money):
        notes.append(verdict)
    if aside:
        notes.append("The money has the side bets in. The edge, N0 and SCORE are the main bet's.")
    if figures.counted and figures.quality.n0:
        notes.append(N0_AND_SCORE)
    return Page(run.asked.game.title, f"{player.words()}, {counted(figures.rounds, 'round')}", facts, grids, notes)


def more_grids(run: RunRecord) -> dict[str, Grid]:
    """Return the tables that a run's report has beyond its page."""
    columns = run.asked.game.description.columns_title
    upcards = [
        [
            row.upcard,
            f"{row.spread.rounds:,}",
            with_error(row.spread.ev, row.spread.ev_se),
            percent(row.busts.dealer_bust_rate),
            percent(row.busts.player_bust_rate),
        ]
        for row in run.tables.by_upcard
        if row.spread.ev is not None
    ]
    grids = {f"By {columns.lower()}": Grid([columns, "Rounds", "Flat-bet EV", "Dealer busts", "Player busts"], upcards)}
    if cuts := run.by_penetration:
        rows = [
            [
                str(cut.penetration),
                with_error(cut.spread.ev or 0, cut.spread.ev_se),
                f"{cut.spread.sd or 0:.3f}",
                score_words(cut.score),
            ]
            for cut in cuts[:: -max(len(cuts) // 20, 1)][:_CUTS_LISTED]
        ]
        grids["By penetration"] = Grid(["Cut, in cards", "EV per round", "Deviation", "SCORE"], rows, 0)
    for bet in run.figures.aside.side_bets if run.figures.aside else ():
        lines = [[one.line, pay_words(one.pays), f"{one.hits:,}", percent(one.frequency, 4)] for one in bet.lines]
        grids[f"The lines of {bet.name}"] = Grid(["Line", "Pays", "Hits", "Frequency"], lines)
        if bet.counted:
            grids[f"{bet.name} by count"] = count_grid(
                bet.counted.by_count, run.asked.player.count_name, run.money.unit
            )
    return grids


def _headline(house_edge: float, run: RunRecord) -> tuple[str, str]:
    """Return the first fact. A counter's edge is on the money bet, and is not the game's."""
    if run.figures.counted or run.asked.player.bets_by_policy:
        return "Player's edge", _edge(-house_edge, run.figures, signed=True).replace("  (", " of the money bet  (")
    return "House edge", _edge(house_edge, run.figures, signed=False)


def _edge(edge: float, figures: Figures, *, signed: bool) -> str:
    if figures.ev_se is None:
        return f"{percent(edge, signed=signed)}  (too few rounds to trust)"
    if not figures.ev_se:
        return percent(edge, 4, signed=signed)
    error = figures.ev_se / figures.mean_bet
    reach = critical_value(0.95, figures.shoes) * error
    low, middle, high = (percent(edge + side * reach, decimals(error), signed=signed) for side in (-1, 0, 1))
    return f"{middle}  (95% interval {low} to {high})"


def _error_note(figures: Figures) -> str:
    """Return what follows the ±, and which estimator gave it."""
    if figures.ev_se is None:
        return f"({figures.estimator} estimator; too few rounds with a bet to state an error)"
    exact = figures.ev_se == 0 and figures.estimator == "expected" and figures.mean_bet > 0
    return f"({'exact' if exact else 'standard error'}; {figures.estimator} estimator)"


def _rate_facts(figures: Figures) -> list[tuple[str, str]]:
    rates = figures.rates
    spots = figures.spots
    facts = []
    if rates.played_rate < 1:
        facts.append(("Rounds played", f"{percent(rates.played_rate)}; the rates below are over those"))
    facts += [
        ("Win / push / loss", " / ".join(map(percent, (rates.win_rate, rates.push_rate, rates.loss_rate)))),
        ("Naturals", f"{percent(rates.blackjack_rate)} per round"),
        ("Player busts", f"{percent(rates.busts.player_bust_rate)} of hands"),
        ("Dealer busts", f"{percent(rates.busts.dealer_bust_rate)} of hands played out"),
    ]
    if spots and spots.spot_covariance is not None:
        facts.append(("Each spot", f"variance {spots.spot_variance:.3f}, covariance {spots.spot_covariance:.3f}"))
    return facts


def _counting_facts(run: RunRecord) -> list[tuple[str, str]]:
    figures = run.figures
    count = run.figures.counted
    if count is None:
        return []
    spots = count.mean_spots or run.asked.player.spots
    flat = with_error(count.flat_ev / spots, count.flat_ev_se and count.flat_ev_se / spots)
    correlations = f"betting {count.betting_correlation:.2f}, insurance {count.insurance_correlation:.2f}"
    return [
        ("Count's correlations", correlations),
        ("With flat bets", f"the player's edge would be {flat}"),
        ("Mean bet", f"{figures.mean_bet:.3f} units of {dollars(run.money.unit)}"),
        quality_fact(figures.quality, run.money.rounds_per_hour),
    ]


def _pays_note(bet: SideBetDealt) -> str:
    """Say what a bet pays, where its name does not. A line such as `a + b` is two that were won together."""
    return f"{bet.name} pays {'/'.join(pay_words(one.pays) for one in bet.lines if ' + ' not in one.line)}."


def _side_grid(aside: WithSideBets) -> Grid:
    header = ["Side bet", "House edge", "Deviation", "Units/100", "Made in", "Pays from"]
    rows = []
    for bet in aside.side_bets:
        error = bet.ev_se and bet.ev_se / bet.mean_bet
        edge = "-" if bet.house_edge is None else with_error(bet.house_edge, error, signed=False)
        rows.append([bet.name, edge, f"{bet.sd or 0:.2f}", f"{bet.win_per_100:+.3f}"])
        if bet.counted:
            pays_from = bet.counted.pays_from
            rows[-1] += [percent(bet.played_rate, 1), "none seen" if pays_from is None else f"{pays_from:+d}"]
    return Grid(header[: len(rows[0])], rows)
