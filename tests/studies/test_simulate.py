import json
import os
import subprocess
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

import bjsim
from bjsim import Rules
from tests import reference
from tests.examples import COMMAND, figures
from tests.reference import published

SEEDS = range(200)


def assert_covers(estimates, truth):
    """95% of 200 intervals, within three standard deviations; and errors of the size stated."""
    z = np.array([(value - truth) / error for value, error in estimates])
    assert abs((abs(z) < 1.96).sum() - 190) <= 3 * np.sqrt(200 * 0.95 * 0.05)
    assert abs(z.std() - 1) < 4 / np.sqrt(2 * len(z))
    assert abs(z.mean()) < 4 / np.sqrt(len(z))


@pytest.mark.parametrize(
    "row", reference.rows("house_edge")[::3] + reference.rows("house_edge")[2:6:3], ids=lambda row: row["rules"]
)
def test_published_house_edges(row):
    rules = reference.edge_rules(row)
    result = bjsim.simulate(rules, precision=4e-5, seed=1)
    assert abs(result.house_edge - float(row["house_edge"])) < reference.edge_tolerance(rules, result.ev_se)


@pytest.mark.parametrize(("chart", "edge"), [("h17", 0.00641), ("s17", 0.00427)])
def test_the_shipped_charts_with_the_plain_estimator(chart, edge):
    result = bjsim.simulate(chart, f"basic-{chart}", 2e8, seed=1)
    assert abs(result.house_edge - edge) < reference.edge_tolerance(result.rules, result.ev_se)


@pytest.mark.parametrize("row", reference.rows("other_games")[:-1], ids=lambda row: f"{row['game']} {row['strategy']}")
def test_other_games(row):
    rules = Rules.parse(row["rules"], game=row["game"])
    result = bjsim.simulate(rules, row["strategy"], 5e6, seed=1, estimator="plain")
    assert abs(result.ev - float(row["ev"])) < 4 * result.ev_se
    for rate, key in ((result.win_rate, "p_win"), (result.push_rate, "p_push"), (result.loss_rate, "p_loss")):
        assert abs(rate - float(row[key])) <= 4 * np.sqrt(float(row[key]) * (1 - float(row[key])) / result.rounds)
    assert bjsim.solve(rules, row["strategy"]).chart_ev == pytest.approx(float(row["ev"]), abs=1e-9)


@pytest.mark.parametrize(("words", "expected"), published.VARIANCES.items())
def test_variance_and_the_covariance_of_two_spots(words, expected):
    """Two spots sampled as two rounds would have no covariance. The figures are for the printed charts."""
    result = bjsim.simulate(words, f"basic-{words[:3]}", 2e7, seed=1, spots=2).to_dict()
    error = 2.5 / np.sqrt(result["rounds"])
    assert (result["spot_variance"], result["spot_covariance"]) == pytest.approx(expected, abs=4 * error + 0.0005)
    assert result["mean_bet"] == 2


@pytest.mark.parametrize("rules", [Rules(), Rules(decks=1), Rules(fresh=True)], ids=repr)
@pytest.mark.parametrize("hands", [1, 2, 63, 64, 65, 11_111, 123_457])
def test_exactly_the_first_rounds_are_played(rules, hands):
    shorter, longer = (bjsim.simulate(rules, "basic-s17", n, seed=5).outcomes["rounds"] for n in (hands, hands + 1))
    assert shorter.sum() == hands
    assert sorted(longer.sub(shorter, fill_value=0)) == [0] * (len(longer) - 1) + [1]


def test_one_shoe_has_no_standard_error():
    assert bjsim.simulate(hands=10, seed=1).ev_se is None


def test_the_tables_add_up_to_the_summary():
    result = bjsim.simulate("h17,es", hands=1e6, seed=2)
    outcomes = result.outcomes
    for table in (result.by_upcard, result.by_hand):
        assert table["rounds"].sum() == result.rounds
        assert (table["rounds"] * table["ev"]).sum() / result.rounds == pytest.approx(result.plain_ev)
    assert outcomes["frequency"] @ outcomes.index == pytest.approx(result.plain_ev)
    assert outcomes["frequency"][outcomes.index > 0].sum() == pytest.approx(result.win_rate)
    assert result.by_hand.loc["natural", "rounds"].sum() == round(result.blackjack_rate * result.rounds)
    assert result.by_hand.loc[("natural", "6"), "ev"] == 1.5


def test_bust_rates_by_upcard():
    """Whatever the cards, this player stands; so the dealer's busts are the exact ones, given no natural."""
    result = bjsim.simulate("h17,fresh,12d", "always-stand", 5e6, seed=1)
    exact, table = bjsim.solve("h17,12d,nosplit").dealer, result.by_upcard
    chance = exact["p_bust"] / (1 - exact["p_blackjack"])
    assert (
        abs(table["dealer_bust_rate"] - chance) < 4 * np.sqrt(chance * (1 - chance) / (0.65 * table["rounds"]))
    ).all()
    assert result.player_bust_rate == 0


@pytest.mark.parametrize(
    "options", [{"hands": 2e6}, {"precision": 5e-4, "count": "hi-lo", "ramp": "0:1,2:2.5"}], ids=str
)
def test_threads_and_executors_change_nothing(options):
    alone = figures(bjsim.simulate(seed=7, jobs=1, **options))
    assert figures(bjsim.simulate(seed=7, jobs=5, **options)) == alone
    with ThreadPoolExecutor(3) as threads, ProcessPoolExecutor(1, get_context("spawn")) as processes:
        assert figures(bjsim.simulate(seed=7, executor=threads, **options)) == alone
        assert figures(bjsim.simulate(seed=7, executor=processes, **options)) == alone


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*was made for")
def test_a_cpu_without_vector_extensions_gives_the_same_figures(tmp_path):
    line = "run --hands 1e6 --seed 3 --estimator expected --count halves --indices illustrious-18 --format json"
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_BOUNDSCHECK": "1"}
    there = json.loads(subprocess.check_output([*COMMAND, *line.split()], env=os.environ | generic))
    here = bjsim.simulate(hands=1e6, seed=3, estimator="expected", count="halves", indices="illustrious-18").to_dict()
    assert there | {"seconds": 0} == here | {"seconds": 0}


@pytest.mark.parametrize(
    "options", [{"hands": 2e5}, {"hands": 2e5, "estimator": "expected"}, {"precision": 1.5e-4}], ids=str
)
@pytest.mark.slow
def test_intervals_cover_the_truth(options):
    truth = bjsim.simulate(
        "h17", precision=4e-6 if "precision" in options or "estimator" in options else 2e-5, seed=1000
    ).ev
    results = [bjsim.simulate("h17", seed=seed, jobs=1, **options) for seed in SEEDS]
    assert_covers([(result.ev, result.ev_se) for result in results], truth)


@pytest.mark.parametrize("options", [{"hands": 1e5}, {"precision": 8e-5}], ids=str)
@pytest.mark.slow
def test_intervals_of_differences_cover_the_truth(options):
    charts = [bjsim.solve("2d,h17", name) for name in ("basic", "basic-s17")]
    rows = [
        bjsim.compare("2d,h17,fresh", [chart.strategy for chart in charts], seed=seed, jobs=1, **options).to_dict()[
            "strategies"
        ][1]
        for seed in SEEDS
    ]
    assert_covers([(row["difference"], row["difference_se"]) for row in rows], charts[1].chart_ev - charts[0].chart_ev)


@pytest.mark.parametrize("words", ["6d,h17,ls,rsa", "2d,enhc,es10,hsa", "4d,es,charlie5,ndas"])
def test_the_estimator_meets_the_solver_within_a_thousandth_of_a_percent(words):
    result = bjsim.simulate(f"{words},fresh", precision=2.5e-6, seed=1)
    assert abs(result.ev - bjsim.solve(words).chart_ev) < 1e-5


def test_the_estimator_removes_the_luck_and_leaves_the_real_outcomes():
    plain, expected = (bjsim.simulate("h17", hands=3e6, seed=1, estimator=name) for name in ("plain", "expected"))
    assert (plain.ev_se / expected.ev_se) ** 2 > 300
    assert (plain.sd, plain.win_rate) == (expected.sd, expected.win_rate)


def test_the_estimator_follows_several_spots():
    plain, expected = (
        bjsim.simulate("h17", hands=1e7, seed=1, spots=3, others=1, estimator=name) for name in ("plain", "expected")
    )
    assert abs(plain.ev - expected.ev) < 4 * plain.ev_se
    assert (plain.ev_se / expected.ev_se) ** 2 > 50


@pytest.mark.parametrize("rules", [Rules.parse("inf,h17,es,rsa"), Rules(game="twentyone")], ids=repr)
def test_with_an_infinite_deck_the_estimator_is_exact(rules):
    result = bjsim.simulate(rules, precision=1e-7, seed=1)
    assert (result.ev, result.ev_se) == (pytest.approx(bjsim.solve(rules).chart_ev, abs=1e-9), 0)


@pytest.mark.parametrize(
    "options",
    [{}, {"rules": "inf"}, {"count": "hi-lo", "ramp": "0:1,2:2x4", "side_bet": "over-13"}],
    ids=["flat", "infinite", "counted"],
)
def test_the_default_is_sharp_and_has_the_rounds_own_average_beside_it(options):
    options = {"rules": "nosplit", "hands": 1e5, "seed": 1} | options
    sharp, plain = bjsim.simulate(**options), bjsim.simulate(**options, estimator="plain")
    assert sharp.estimator == "expected" and sharp.ev_se < plain.ev_se / 5
    assert sharp.plain_ev == pytest.approx(bjsim.deal(**options)["net"].mean()) == plain.ev == plain.plain_ev
    assert sharp.to_dict()["plain_ev_se"] == pytest.approx(plain.ev_se)
    _, average = sharp.plot_ev().get_legend_handles_labels()[0][::-1]
    (only,) = plain.plot_ev().get_legend_handles_labels()[0]
    assert average.get_ydata() == pytest.approx(only.get_ydata())


def test_a_plus_or_minus_is_one_error_in_the_text_and_in_the_chart():
    result = bjsim.simulate("nosplit", hands=1e5, seed=1)
    for label in result.plot_ev().get_legend_handles_labels()[1]:
        assert label.partition(": ")[2].lstrip("-") in repr(result)  # the text has the edge as the house's


def test_rates_are_over_the_rounds_played():
    result = bjsim.simulate(count="hi-lo", ramp="0:0,1:1", hands=1e6, seed=1)
    assert result.played_rate == pytest.approx(0.27, abs=0.02) and result.push_rate == pytest.approx(0.09, abs=0.01)


def test_what_few_rounds_cannot_show_is_withheld(cli):
    assert bjsim.simulate(hands=100, seed=1).ev_se is None
    verdict = bjsim.compare("h17", ["basic", "basic-s17"], 100, 5).summary["verdict"].iloc[1]
    assert verdict == "too close to call"
    assert "(exact" not in cli("run --count hi-lo --ramp 0:0,25:1 --precision 0.001% --hands 1e6 --no-save").stdout


@pytest.mark.slow
def test_a_counted_estimate_keeps_its_coverage():
    play = {"count": "hi-lo", "ramp": "0:1,1:2,2:4,3:8,4:12", "estimator": "expected", "jobs": 1, "penetration": "75%"}
    truth = bjsim.simulate("2d", hands=1e7, seed=1000, **play).ev
    runs = [bjsim.simulate("2d", hands=4e4, seed=seed, **play) for seed in range(200)]
    covered = sum(abs(run.ev - truth) < 1.96 * run.ev_se for run in runs)
    assert abs(covered - 190) < 3 * (200 * 0.95 * 0.05) ** 0.5
