import math

import numpy as np
import pytest

import bjsim
from bjsim.betting.ruin import lifetime_ruin, ruin_within
from bjsim.engine.kernel import trips
from bjsim.engine.kernel.entries import walk_bankrolls
from tests.examples import figures


def walk(nets, progression="flat", bankroll=100.0, table_max=math.inf, floor=-math.inf, ceiling=math.inf, stakes=1):
    """The bankroll after each of some rounds, at a base bet of 1."""
    marks = np.arange(len(nets) + 1)
    bets = np.ones(1), np.zeros(1), np.ones(1, int), 0
    terms = trips.Terms(
        bankroll, len(nets), *bets, trips.PROGRESSIONS.index(progression), 1.0, table_max, 1.0, floor, ceiling, marks
    )
    log = np.array([[[10 * net, 0, 0, 0, max(abs(min(net, 0)), 1) * stakes] for net in nets]], float)
    records, samples = np.array([[bankroll, bankroll, 0, 0, 0, 1, 0]], float), np.full((1, len(marks)), bankroll)
    assert walk_bankrolls(terms, 10, log, np.array([len(nets)], float), records, samples, 0) == 1
    return np.diff(samples[0]).tolist(), records[0]


def test_progressions_and_table_limits():
    assert walk([-1, -1, 0, -1, 1, 1], "martingale")[0] == [-1, -2, 0, -4, 8, 1]
    assert walk([-1, -1, -1, -1, 1, 1], "martingale", table_max=3.0)[0] == [-1, -2, -3, -3, 3, 1]
    assert walk([1, 1, 1, 1, -1, 1], "paroli")[0] == [1, 2, 4, 1, -2, 1]
    assert walk([-1, -1, 1, 1, 1, 1], "dalembert")[0] == [-1, -2, 3, 2, 1, 1]


def test_how_a_trip_ends():
    changes, record = walk([-1, -1, -1, 1], "martingale", bankroll=5.0)
    assert (changes, record[trips.ENDED]) == ([-1, -2, -2, 0], trips.RUINED)
    assert walk([1, -1, -1, -1, 1], floor=98.0)[1][[trips.ENDED, trips.DRAWDOWN, trips.TRIP_ROUNDS]].tolist() == [
        trips.STOPPED,
        3,
        4,
    ]
    assert walk([1, 1.5, -1], ceiling=102.0)[1][[trips.ENDED, trips.BANKROLL]].tolist() == [trips.REACHED_GOAL, 102.5]


def test_a_double_is_made_for_less_when_the_money_is_short():
    assert walk([2], bankroll=1.5, stakes=2)[0] == [1.5]
    assert walk([-2], bankroll=1.5)[0] == [-1.5]
    assert walk([2], bankroll=2.0, stakes=2)[0] == [2]


@pytest.mark.parametrize(
    "way",
    [{"progression": "martingale"}, {"spots": 2, "side_bet": "21+3", "count": "hi-lo", "indices": "illustrious-18"}],
    ids=["martingale", "spots, a side bet and insurance"],
)
def test_no_trip_ends_in_debt(way):
    result = bjsim.risk("sp2", bankroll=630, rounds=200, trips=2000, seed=1, **way)
    assert result.ruin > 0.1
    assert result.summary["final_p5"] >= 0
    assert result.summary["drawdown_p95"] > 630


def test_the_formulas():
    assert lifetime_ruin(100, 0.01, 1) == pytest.approx(math.exp(-2))
    assert lifetime_ruin(100, 0, 1) == 1
    assert ruin_within(10**9, 100, 0.01, 1) == pytest.approx(math.exp(-2))
    assert ruin_within(10**4, 100, 0, 1) == pytest.approx(0.31731, abs=1e-5)  # twice the tail beyond one deviation
    assert ruin_within(100, 10**6, -0.05, 1) == 0


@pytest.mark.parametrize("game", [{"rules": "h17"}, {"rules": "2d", "count": "hi-lo", "ramp": "0:1,2:2"}], ids=str)
@pytest.mark.slow
def test_ruin_agrees_with_the_formula_for_a_large_bankroll(game):
    result = bjsim.risk(bankroll=100, unit=1, rounds=10_000, trips=6000, seed=1, **game)
    assert 0.2 < result.ruin < 0.8
    assert abs(result.ruin - result.ruin_formula) < 4 * result.ruin_se


@pytest.mark.parametrize("progression", trips.PROGRESSIONS)
def test_no_progression_changes_the_ev_per_unit_bet(progression):
    result = bjsim.risk(
        "6:5,fresh", bankroll=2000, table_max=200, rounds=500, trips=20_000, progression=progression, seed=1
    ).summary
    assert abs(result["ev_per_unit_bet"] - bjsim.solve("6:5").chart_ev) < 4 * result["ev_per_unit_bet_se"] < 0.004


def test_threads_change_nothing_and_the_ends_are_counted():
    one, three = (bjsim.risk(rounds=3000, trips=3000, goal=200, stop_loss=300, seed=1, jobs=jobs) for jobs in (1, 3))
    assert figures(one) == figures(three)
    assert (one.ruin, one.goal_rate + one.stop_loss_rate) == (0, pytest.approx(1, abs=0.01))
