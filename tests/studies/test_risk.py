import math
import operator

import numpy as np
import pytest

import bjsim
from bjsim.betting.ruin import lifetime_ruin, ruin_within
from bjsim.engine.kernel import trips
from bjsim.engine.kernel.entries import walk_bankrolls
from bjsim.engine.kernel.memory import Log
from bjsim.engine.runner.batch import Batch
from bjsim.player.systems import PROGRESSIONS, steps_of
from tests.examples import figures, table_for


def walk(nets, progression="flat", bankroll=100.0, table_max=math.inf, floor=-math.inf, ceiling=math.inf, stakes=1):
    """The bankroll after each of some rounds, at a base bet of 1."""
    marks = np.arange(len(nets) + 1)
    steps, following = steps_of(PROGRESSIONS[progression], (-1, 1), 0, min(table_max, 1e9), len(nets))
    bets = {"bets": np.ones(1), "side_bets": np.zeros(1), "spots": np.ones(1, int), "side_bet_count": 0, "chip": 0.0}
    system = {"steps": np.array(steps, float), "following": np.array(following), "target": math.inf}
    limits = {"table_min": 1.0, "table_max": table_max, "least_stake": 1.0, "floor": floor, "ceiling": ceiling}
    costs = {"expenses": np.zeros(1), "walk_expenses": 0.0, "cut": 0, "most_rounds": len(nets)}
    kinds = 1 * (np.arange(-99, 100) > 0)
    terms = trips.Terms(bankroll, len(nets), 0.1, **bets, **system, **limits, **costs, kinds_of_net=kinds, marks=marks)
    log = Log.empty(1, len(nets))
    log.rounds[0] = [[10 * net, 0, 0, max(-net, 1) * stakes] for net in nets]
    records, samples = np.array([[bankroll] * 3 + [0] * (trips.ENDED - 2)], float), np.full((1, len(marks)), bankroll)
    assert walk_bankrolls(terms, log, np.array([len(nets)], float), records, samples, np.zeros(1, np.int64)) == 1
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


@pytest.mark.parametrize("progression", PROGRESSIONS)
def test_no_progression_changes_the_ev_per_unit_bet(progression):
    result = bjsim.risk(
        "6:5,fresh", bankroll=2000, table_max=200, rounds=500, trips=20_000, progression=progression, seed=1
    ).summary
    assert abs(result["ev_per_unit_bet"] - bjsim.solve("6:5").chart_ev) < 4 * result["ev_per_unit_bet_se"] < 0.004


def test_threads_change_nothing_and_the_ends_are_counted():
    one, three = (bjsim.risk(rounds=3000, trips=3000, goal=200, stop_loss=300, seed=1, jobs=jobs) for jobs in (1, 3))
    assert figures(one) == figures(three)
    assert (one.ruin, one.goal_rate + one.stop_loss_rate) == (0, pytest.approx(1, abs=0.01))


def _by_hand(system, nets):
    """Each system as a player would keep it: the units of every bet."""
    step, series, numbers = 0, 0, [1, 1]
    for net in nets:
        while len(numbers) <= step:
            numbers.append(numbers[-1] + numbers[-2])
        bet = {"fibonacci": numbers[step], "oscar": step + 1, "1-3-2-6": (1, 3, 2, 6)[step % 4], "own": step + 1}[
            system
        ]
        yield bet
        series += bet * net
        if net and system == "fibonacci":
            step = step + 1 if net < 0 else max(step - 2, 0)
        elif net and system == "oscar":
            series, step = (
                (0, 0) if series >= 1 else (series, min(step + 1, math.ceil(1 - series) - 1) if net > 0 else step)
            )
        elif net and system == "own":
            step = bet - 2 * net - 1 if net < 0 else 0
            step = int(step)
        elif net:
            step = (step + 1) % 4 * (net > 0)


@pytest.mark.parametrize("system", ["fibonacci", "oscar", "1-3-2-6", "own"])
def test_a_progression_bets_as_a_player_would(system):
    def own(bet, net):
        return bet - 2 * net if net < 0 else 1

    rules, rounds = bjsim.Rules.parse("nosplit"), 150
    trips = bjsim.risk(
        rules, progression=own if system == "own" else system, bankroll=1e9, unit=1, rounds=rounds, trips=2, seed=1
    )
    setup = table_for(rules)
    batch = Batch(setup, 1, 1 << 36, 512, logged=True).deal()
    nets = [float(net) / 10 for shoe in range(9) for net in batch.log.rounds[shoe, : int(batch.rounds[shoe]), 0]][
        :rounds
    ]
    bets = list(_by_hand(system, nets))
    first = trips.results.iloc[0]
    assert max(bets) > 2 and (first.wagered, first.result) == (sum(bets), sum(map(operator.mul, bets, nets)))


def test_a_system_wins_often_and_loses_much_at_the_same_edge():
    trips = bjsim.risk("nosplit", progression="martingale", bankroll=5000, rounds=100, trips=4000, seed=1)
    figures = trips.to_dict()
    assert trips.ahead > 0.8 and figures["loss_p50"] > 5 * figures["win_p50"] and "formula" not in repr(trips)
    assert abs(figures["ev_per_unit_bet"] - figures["flat_ev_per_unit_bet"]) < 4 * figures["ev_per_unit_bet_se"]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda bet: 1, "failed: TypeError"),
        (lambda bet, net: "double", "returned 'double'"),
        (lambda bet, net: 0, "returned 0"),
        (lambda bet, net: math.nan, "returned nan"),
        (lambda bet, net: bet * (1.1 if net < 0 else 1.37), "Set `table_max=`"),
    ],
)
def test_a_progression_that_makes_no_sense_is_refused(function, message):
    with pytest.raises(bjsim.InputError, match=message):
        bjsim.risk("nosplit", progression=function, trips=1e6)


def test_a_trip_in_hours_finds_its_bankroll_and_places_a_result(tmp_path):
    trips = bjsim.risk("nosplit", hours=5, rounds_per_hour=80, ruin="5%", actual="-$300", goal=200, seed=1)
    results = bjsim.load(trips.save(tmp_path / "trip")).results
    assert trips.to_dict()["trip_rounds"] == 400 and 0.04 < trips.ruin <= 0.05
    assert trips.ahead == (results.result > 0).mean() and trips.ruin == (results.ended == "ruin").mean()
    assert (results.result < -300).mean() < trips.actual_percentile < (results.result <= -300).mean()
    assert trips.goal_rounds_p50 == results.rounds[results.ended == "goal"].median()
    assert bjsim.risk("nosplit", rounds=400, bankroll=trips.bankroll, goal=200, seed=1).ruin == trips.ruin
    assert "Losing $300" in repr(trips)


@pytest.mark.parametrize(
    "trip",
    [
        {"bankroll": 500, "rounds": 100, "side_bet": "lucky-ladies"},
        {"bankroll": 30, "rounds": 100},
        {"bankroll": 400, "rounds": 3000, "count": "hi-lo", "ramp": "0:1,1:4,3:12"},
        {"bankroll": 500, "rounds": 400},
    ],
    ids=str,
)
def test_a_formula_is_shown_only_where_it_holds(trip):
    trips = bjsim.risk("sp2", trips=4000, seed=1, **trip)
    takes_small_steps = trip == {"bankroll": 500, "rounds": 400}
    assert (trips.ruin_formula is not None) == takes_small_steps == ("the formula says" in repr(trips))
    assert trips.lifetime_ruin is None or trips.lifetime_ruin >= trips.ruin


@pytest.mark.parametrize("money", ["", "--bankroll 1000"])
def test_a_real_result_is_judged_only_by_its_own_bankroll(cli, money):
    assert "--bankroll" in cli(f"risk --actual -5000 {money}", status=2).stderr


def test_a_ruined_trip_has_also_reached_its_stop_loss():
    trips = bjsim.risk(bankroll=100, stop_loss=90.01, rounds=400, trips=500, seed=1, strategy="basic")
    assert trips.stop_loss_rate == trips.ruin > 0.5
