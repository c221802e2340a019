"""From the engine's tallies to the figures and tables of a result."""

import math
from typing import Any

import numpy as np

from bjsim.analysis.saved import Records, rules_figures
from bjsim.analysis.seating import play_figures
from bjsim.engine import memory
from bjsim.engine.chunks import Job
from bjsim.engine.memory import Array, Tally
from bjsim.engine.progress import Progress, ratio
from bjsim.engine.setup import Seating
from bjsim.rulebook.game import UNIT
from bjsim.rulebook.games import game_named

_NETS = np.arange(-memory.MOST_NET, memory.MOST_NET + 1)


def quality(ev: float, sd: float | None) -> dict[str, float | None]:
    """N0, the rounds in which the expected win reaches one deviation; and SCORE."""
    n0 = (sd / ev) ** 2 if ev > 0 and sd else None
    return {"n0": n0, "score": 1e6 / n0 if n0 else None}


def run_figures(job: Job, progress: Progress, place: int = 0) -> dict[str, Any]:
    """A seating's headline figures."""
    seating, tally = job.seatings[place], progress.tallies[place]
    outcomes, sums = _outcomes(seating, tally), tally.by_cell.sum(0).tolist()
    rounds = sum(outcomes.values())
    ev, error = progress.estimate(job, place)
    sd = _deviation(rounds, *(math.fsum(net**power * n for net, n in outcomes.items()) for power in (1, 2)))
    bet = math.fsum(seating.bets * tally.by_count.sum(1)) / rounds if seating.counter else 1.0
    figures = rules_figures(seating.rules) | play_figures(seating)
    figures |= {"estimator": "expected" if seating.expected else "plain", "rounds": rounds, "shoes": progress.shoes}
    figures |= {"ev": ev, "ev_se": error, "sd": sd, "house_edge": _share(-ev, bet * seating.spots)}
    figures |= {"mean_bet": bet * seating.spots, **quality(ev, sd)}
    for name, sign in (("win_rate", 1), ("push_rate", 0), ("loss_rate", -1)):
        figures[name] = sum(n for net, n in outcomes.items() if (net > 0) - (net < 0) == sign) / rounds
    figures |= {"blackjack_rate": sums[memory.NATURALS] / rounds, **_bust_rates(sums)}
    if seating.spots > 1:
        own = _mean_and_deviation(*sums[:3])["sd"] ** 2 if rounds > 1 else None
        flat = _spread(tally.outcomes)["sd"]
        shared = (flat**2 / seating.spots - own) / (seating.spots - 1) if own is not None else None
        figures |= {"spot_variance": own, "spot_covariance": shared}
    if counter := seating.counter:
        flat_ev, flat_error = progress.estimate(job, place, flat=True)
        figures |= {"flat_ev": flat_ev, "flat_ev_se": flat_error}
        figures["betting_correlation"] = counter.count.betting_correlation
        figures["insurance_correlation"] = counter.count.insurance_correlation
        figures["by_count"] = _by_count(seating, tally)
    return figures


def money_figures(ev: float, sd: float | None, unit: float, rounds_per_hour: float) -> dict[str, float | None]:
    """Win and deviation in money."""
    figures: dict[str, float | None] = {"unit": unit, "rounds_per_hour": rounds_per_hour}
    for name, rounds in (("100", 100), ("hour", rounds_per_hour)):
        figures[f"win_per_{name}"] = ev * unit * rounds
        figures[f"sd_per_{name}"] = None if sd is None else sd * unit * math.sqrt(rounds)
    return figures


def upcard_records(seating: Seating, tally: Tally) -> Records:
    """For a flat bet on each spot, from the real outcomes."""
    game = game_named(seating.rules.game)
    return [
        {"upcard": game.upcard_name(upcard), **_mean_and_deviation(*sums[:3]), **_bust_rates(sums)}
        for upcard, sums in zip(game.upcards, _cells(seating, tally).sum(0).tolist(), strict=True)
    ]


def run_tables(job: Job, progress: Progress) -> dict[str, Records]:
    """The tables of a single seating's run."""
    seating, tally = job.seatings[0], progress.tallies[0]
    game = game_named(seating.rules.game)
    by_hand = [
        {"hand": hand, "upcard": game.upcard_name(upcard), **_mean_and_deviation(*sums[:3])}
        for hand, row in zip(game.starting_names, _cells(seating, tally).tolist(), strict=True)
        for upcard, sums in zip(game.upcards, row, strict=True)
    ]
    outcomes = [
        {"net": net, "rounds": n, "frequency": n / progress.rounds} for net, n in _outcomes(seating, tally).items()
    ]
    final = progress.estimate(job, 0)
    points = [(int(one[0, 1]), final if final.error == 0 else ratio(one, 1, 2)) for one in progress.trace]
    points = [*(point for point in points if point[0] < progress.rounds), (progress.rounds, final)]
    convergence = [{"rounds": rounds, "ev": ev, "ev_se": error} for rounds, (ev, error) in points]
    return {
        "by_upcard": upcard_records(seating, tally),
        "by_hand": by_hand,
        "outcomes": outcomes,
        "convergence": convergence,
    }


def _cells(seating: Seating, tally: Tally) -> Array:
    """[starting hand, upcard, column]."""
    game = game_named(seating.rules.game)
    shape = len(game.starting_names), len(game.upcards)
    return tally.by_cell[1 : 1 + shape[0] * shape[1]].reshape(*shape, -1)


def _outcomes(seating: Seating, tally: Tally) -> dict[float, int]:
    """Rounds by their net result, at the bets that were made."""
    by_bet = zip(seating.bets.tolist(), tally.by_count, strict=True) if seating.counter else [(1.0, tally.outcomes)]
    outcomes: dict[float, int] = {}
    for bet, counts in by_bet:
        for tenths, rounds in zip(_NETS[counts > 0].tolist(), counts[counts > 0].tolist(), strict=True):
            net = round(bet * tenths / UNIT, 9) + 0.0
            outcomes[net] = outcomes.get(net, 0) + rounds
    return dict(sorted(outcomes.items()))


def _by_count(seating: Seating, tally: Tally) -> Records:
    """For the counts that came up."""
    records, total, bets = [], int(tally.by_count.sum()), seating.bets.tolist()
    for row in np.flatnonzero(tally.by_count.sum(1)).tolist():
        real = _spread(tally.by_count[row])
        estimate = _mean_and_deviation(real["rounds"], *tally.scores[row].tolist()) if seating.expected else real
        record = {"true_count": seating.counts[row], **real, "ev": estimate["ev"], "ev_se": estimate["ev_se"]}
        records.append(record | {"frequency": real["rounds"] / total, "bet": bets[row]})
    return records


def _spread(counts: Array) -> dict[str, Any]:
    return _mean_and_deviation(*(sum(map(int.__mul__, counts.tolist(), (_NETS**power).tolist())) for power in range(3)))


def _mean_and_deviation(rounds: int, tenths: float, squares: float) -> dict[str, Any]:
    sd = _deviation(rounds, tenths / UNIT, squares / UNIT**2)
    return {"rounds": rounds, "ev": _share(tenths, UNIT * rounds), "ev_se": sd and sd / math.sqrt(rounds), "sd": sd}


def _deviation(rounds: int, total: float, squares: float) -> float | None:
    return math.sqrt(max(squares - total * total / rounds, 0) / (rounds - 1)) if rounds > 1 else None


def _bust_rates(sums: list[int]) -> dict[str, float | None]:
    return {
        "player_bust_rate": _share(sums[memory.BUSTS], sums[memory.HANDS]),
        "dealer_bust_rate": _share(sums[memory.DEALER_BUSTS], sums[memory.DEALER_PLAYED]),
    }


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None
