"""The figures of the side bets that were dealt beside a game."""

import math
from dataclasses import replace

import numpy as np

from bjsim.answers.figures import CountRow, LineHits, SideBetByCount, SideBetDealt, Statistics, WithSideBets
from bjsim.engine.kernel.memory import Array
from bjsim.engine.runner.chunks import Job
from bjsim.engine.runner.sums import Sums
from bjsim.engine.table_setup import TableSetup

_SURE_ERRORS = 3  # a count pays when its edge, with all above it, is so many errors over zero


def side_figures(
    job: Job, sums: Sums, place: int, rounds: Array, main: float, main_squares: float
) -> WithSideBets | None:
    """Return the side bets' figures.

    `rounds` are by bet state; `main` and `main_squares` sum the main bet's results.
    """
    if not job.setups[place].player.side_bet:
        return None
    from bjsim.solver.side_bets import line_chances

    setup = job.setups[place]
    tally = sums.tallies[place]
    stakes, bets, spots = np.array([(one.side_bet, one.bet, one.spots) for one in setup.betting.bet_states]).T
    dealt = int(rounds.sum())
    unit = job.compiled[place].program.unit
    records = []
    total = main
    squares = main_squares
    unseen_variance = 0.0
    for number, bet in enumerate(setup.player.side_bet):
        pays = np.array([line.pays for line in bet.lines])
        lines = tally.side_lines[:, number, : len(bet.lines)]
        products = tally.side_products[:, number]
        won = math.fsum(stakes * (lines * pays).sum(1))
        with_main = math.fsum(stakes * bets * products[:, 0]) / unit
        own_squares = math.fsum(stakes**2 * products[:, 1 + number])
        chances = line_chances(bet, setup.rules)
        exact_variance = round(math.fsum(chances * pays**2) - math.fsum(chances * pays) ** 2, 9)
        ev, error = sums.side_estimate(job, place, number)
        mean_bet = math.fsum(stakes * spots * rounds) / dealt
        if error is not None and mean_bet and not job.compiled[place].sides.foreseen[number]:
            # A rare line that has not come up yet is in the exact variance, though not in the sample's.
            least = exact_variance * math.fsum(stakes**2 * spots * rounds) / dealt**2
            unseen_variance += max(least - error**2, 0)
            error = max(error, math.sqrt(least))
        made = int(lines[stakes > 0].sum())
        hits = zip(bet.lines[:-1], lines[stakes > 0].sum(0).tolist(), strict=False)
        records.append(
            SideBetDealt(
                name=bet.name,
                ev=ev,
                ev_se=error if mean_bet else None,
                sd=Statistics.of(dealt, won, own_squares).sd,
                mean_bet=mean_bet,
                house_edge=-ev / mean_bet if mean_bet else None,
                played_rate=int(rounds[stakes > 0].sum()) / dealt,
                win_per_100=100 * ev,
                covariance=(with_main - won * main / dealt) / (dealt - 1) if dealt > 1 else None,
                lines=[
                    LineHits(line=one.name, pays=one.pays, hits=n, frequency=n / made if made else None)
                    for one, n in hits
                ],
                counted=_by_count(setup, lines, pays, rounds, exact_variance) if setup.counter else None,
            )
        )
        total += won
        squares += 2 * with_main + math.fsum(stakes**2 * products[:, 1:].sum(1))
    total_ev, total_error = sums.total(job, place)
    return WithSideBets(
        side_bets=records,
        total_ev=total_ev,
        total_ev_se=None if total_error is None else math.sqrt(total_error**2 + unseen_variance),
        total_sd=Statistics.of(dealt, total, squares).sd,
    )


def _by_count(setup: TableSetup, lines: Array, pays: Array, rounds: Array, exact_variance: float) -> SideBetByCount:
    """Return what a unit on one spot would make at each count, whether or not it was bet there."""
    rows = []
    counts = np.array([bet_state.true_count for bet_state in setup.betting.bet_states])
    for count in np.unique(counts[rounds > 0]).tolist():
        hits = lines[counts == count].sum(0)
        at_count = int(rounds[counts == count].sum())
        spread = Statistics.of(int(hits.sum()), math.fsum(hits * pays), math.fsum(hits * pays**2))
        error = math.sqrt(max((spread.sd or 0) ** 2, exact_variance) / at_count)  # a round's spots share an upcard
        spread = replace(spread, rounds=at_count, ev_se=error)
        bet = setup.player.side_ramp.bet(count)
        rows.append(CountRow(true_count=count, spread=spread, frequency=at_count / int(rounds.sum()), bet=bet))
    best = 0.0
    pays_from = None
    won = variance = 0.0
    for row in reversed(rows):
        won += row.frequency * (row.spread.ev or 0)
        variance += (row.frequency * (row.spread.ev_se or 0)) ** 2
        if won > max(best, _SURE_ERRORS * math.sqrt(variance)):
            best = won
            pays_from = row.true_count
    return SideBetByCount(pays_from=pays_from, by_count=rows)
