"""Expenses, resized bets, and ramps that a person can remember."""

import math
from itertools import pairwise

import pytest

import bjsim
from bjsim.player.ramps import Ramp

GAME = {"rules": "s17,ls", "penetration": "5/6", "count": "hi-lo", "seed": 1}
BETS = {"ramp": "0:1,1:2,2:4,3:8,4:12", "unit": 25}


@pytest.fixture(scope="module")
def run():
    return bjsim.simulate(**GAME, **BETS, hands=2e7)


def test_expenses_come_off_the_hour_and_n0_but_not_the_round_or_score(run):
    costly = bjsim.simulate(**GAME, **BETS, hands=2e7, expenses=20)
    assert (costly.ev, costly.score) == (run.ev, run.score)
    assert costly.to_dict()["win_per_hour"] == pytest.approx(run.to_dict()["win_per_hour"] - 20)
    net = run.ev - 20 / 100 / 25
    assert costly.n0 == pytest.approx((run.sd / net) ** 2)
    priced = bjsim.price_ramp(costly, **BETS, bankroll=20_000)
    assert priced.ruin == pytest.approx(math.exp(-2 * net * 800 / run.sd**2), rel=1e-3)


def test_expenses_above_the_win_are_not_worth_playing(run):
    answers = [
        bjsim.simulate(**GAME, **BETS, hands=1e5, expenses=500),
        bjsim.compare("", ["basic", "never-bust"], hands=1e4, expenses=5),
        bjsim.price_ramp(run, **BETS, expenses=500),
        bjsim.best_ramp(run, "25-300", bankroll=20_000, expenses=500),
    ]
    with pytest.warns(bjsim.InputWarning):
        answers.append(bjsim.risk(**GAME, **BETS, trips=10, expenses=500))
    assert all("not worth playing" in repr(answer) for answer in answers)


def test_expenses_call_for_larger_bets_at_the_least_risk(run):
    free, costly = (bjsim.best_ramp(run, bankroll=8000, table_min=10, expenses=cost) for cost in (0, 20))
    assert costly.to_dict()["mean_bet"] > free.to_dict()["mean_bet"]
    assert costly.ruin < bjsim.price_ramp(run, free.ramp, unit=free.unit, bankroll=8000, expenses=20).ruin


def test_expenses_leave_a_trip_by_the_hour_with_its_walks():
    trip = GAME | BETS | {"bankroll": 1e6, "hours": 200, "trips": 50, "abandon": -2}
    free, costly = (bjsim.risk(**trip, expenses=cost) for cost in (0, 30))
    assert (free.results["result"] - costly.results["result"]).mean() == pytest.approx(30 * 200, rel=0.01)
    assert costly.to_dict()["ev_per_unit_bet"] == pytest.approx(free.to_dict()["ev_per_unit_bet"])


def test_a_resized_bankroll_halves_as_thorp_says():
    """At a fraction c of Kelly it falls to x with the chance x ** (2 / c - 1): Thorp, 2006."""
    game = GAME | {"rules": "1d,ls", "penetration": "75%", "ramp": "0:1,2:20"}
    dealt = bjsim.simulate(**game, hands=1e7)
    for kelly in (0.5, 1):
        unit = round(kelly * 1e6 * dealt.ev / dealt.sd**2)
        trips = bjsim.risk(**game, bankroll=1e6, unit=unit, resize=True, chip=0.01, rounds=60_000, trips=600)
        chance = 0.5 ** (2 / kelly - 1)
        assert abs(trips.halved - chance) < 4 * math.sqrt(chance * (1 - chance) / 600)
        assert trips.doubled > 0.9 and trips.lifetime_ruin is None
    assert trips.plot_fan().get_yscale() == "log"


def test_resized_bets_are_whole_chips_within_the_limits():
    trips = bjsim.risk("nosplit,nodouble,1:1", bankroll=500, unit=50, table_max=75, resize=True, rounds=500, seed=1)
    assert not (trips.results["final"] % 25).any()
    assert 70 * 500 < trips.results["wagered"].max() <= 75 * 500
    with pytest.raises(bjsim.InputError, match="Choose one"):
        bjsim.risk(resize=True, progression="martingale")


@pytest.mark.parametrize(("least", "chip"), [(15, 5), (25, 25), (100, 25)])
def test_a_fitted_ramp_has_few_bets_in_real_chips(run, least, chip):
    wins = []
    for steps in (2, None, 30):
        fitted = bjsim.best_ramp(run, bankroll=2000 * least, table_min=least, steps=steps)
        assert fitted.unit == chip and len(Ramp.parse(fitted.ramp).steps) <= (steps or 5)
        wins.append(fitted.win_per_hour)
    assert wins[0] < wins[1] <= wins[2] * 1.001 < wins[1] * 1.05


@pytest.mark.parametrize("bankroll", [10_000, 200_000])
def test_the_frontier_runs_from_the_least_ruin_to_the_best_score(run, bankroll):
    fitted = bjsim.best_ramp(run, bankroll=bankroll, table_min=15)
    rows = fitted.to_dict()["frontier"]
    assert 3 <= len(rows) <= 5 and rows[0]["ruin"] <= fitted.ruin
    assert all(a["ruin"] < b["ruin"] and a["win_per_hour"] < b["win_per_hour"] for a, b in pairwise(rows))
    priced = [bjsim.price_ramp(run, row["ramp"], unit=fitted.unit, bankroll=bankroll) for row in rows]
    assert [one.ruin for one in priced] == pytest.approx([row["ruin"] for row in rows])
    assert priced[-1].score > 0.99 * bjsim.best_ramp(run, table_min=15).score
