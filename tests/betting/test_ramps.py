"""A counter's whole decision: when to sit, on how many spots, with what bets, and at which table."""

import itertools
import json

import numpy as np
import pytest

import bjsim
from bjsim.betting.aims import most_win
from bjsim.betting.search import CountTerms, Limits, RampSearch
from bjsim.player.reading.tables import read_tables
from tests import reference
from tests.reference import published

RAMP = {"count": "hi-lo", "ramp": "0:1,2:4,4:12", "estimator": "expected"}
HEADER = "name,rules,penetration,min,max,others\n"


@pytest.fixture(scope="module")
def deep():
    return bjsim.simulate(penetration=260, hands=2e7, seed=1, **RAMP)


@pytest.mark.parametrize("row", reference.rows("counter")[:4], ids=lambda row: row["options"].split(" --")[-1])
def test_a_counter_who_moves(row):
    ours = bjsim.simulate("", "basic-s17", 2e7, 1, **reference.counter_options(row))
    assert abs(ours.ev - float(row["ev"])) < 4 * np.hypot(ours.ev_se, float(row["ev_se"]))
    for name in ("sd", "mean_bet", "played_rate"):
        assert getattr(ours, name) == pytest.approx(float(row[name]), rel=0.01)


@pytest.mark.slow
def test_solved_indices_under_h17_are_within_one_of_the_published():
    ours = reference.h17_indices()
    assert all(abs(ours[play] - index) <= 1 for play, index in published.H17_INDICES.items())


def test_a_shallower_cut_agrees_with_a_run_at_that_cut(deep):
    held, dealt = deep.by_penetration.loc[200], bjsim.simulate(penetration=200, hands=2e7, seed=2, **RAMP)
    assert abs(held["ev"] - dealt.ev) < 4 * np.hypot(held["ev_se"], dealt.ev_se)
    assert held["sd"] == pytest.approx(dealt.sd, rel=0.01)
    assert bjsim.price_ramp(deep, RAMP["ramp"], penetration=200).ev == pytest.approx(held["ev"])


@pytest.mark.parametrize("seed", range(30))
def test_the_best_ramp_is_the_best_of_all_rising_ramps_of_so_many_steps(seed):
    random = np.random.default_rng(seed)
    rounds = random.dirichlet([12, 6, 3, 2, 1, 1])
    edges = np.sort(random.uniform(0.002, 0.03, 6)) - [0.035, 0, 0, 0, 0, 0] * random.random(6)
    allowed, win, risk = random.uniform(200, 1500), rounds * edges, rounds * 1.3
    steps, expenses = random.integers(2, 6), random.choice([0, 0.01])
    rising = itertools.combinations_with_replacement(range(1, 15), 6)
    ramps = np.array([one for one in rising if one[-1] <= 8 * one[0] and len(set(one)) <= steps])
    variances = ramps**2 @ risk - (ramps @ win) ** 2
    evs = ramps @ win - expenses
    fits = variances <= allowed * evs
    best = ramps[np.where(fits, evs, -np.inf).argmax() if fits.any() else (evs / variances).argmax()]
    terms = CountTerms(np.array([1]), np.column_stack([rounds, rounds, win, risk])[:, None], np.zeros(4))
    found = RampSearch(terms, Limits(1, 14, 8, steps)).best(most_win(allowed, expenses))
    assert found.bets.tolist() == best.tolist()


def test_sitting_out_still_bets_the_kelly_fraction(deep):
    assert 0.49 < bjsim.best_ramp(deep, bankroll=20_000, sit_out_below=3).to_dict()["kelly"] <= 0.5


def test_a_spread_in_money_gives_bets_that_the_table_takes(deep):
    found = bjsim.best_ramp(deep, "25-100", bankroll=40_000, chip=25, most_spots=2)
    bets, spots = found.by_count["bet"] * found.unit, found.by_count["spots"]
    assert bets.min() == 25 and bets.max() <= 100 and not (bets % 25).any()
    assert spots.is_monotonic_increasing and spots.max() == 2
    dealt = bjsim.simulate(penetration=260, hands=1e7, seed=3, **RAMP | {"ramp": found.ramp})
    assert (dealt.ev, dealt.sd) == pytest.approx((found.ev, found.sd), rel=0.04)


def test_a_minimum_that_is_too_much_is_said_to_be(deep):
    found = bjsim.best_ramp(deep, bankroll=5000, table_min=100)
    assert "least risky" in found.to_dict()["note"] and found.by_count["bet"].min() * found.unit == 100


@pytest.mark.slow
def test_risk_finds_the_ruin_that_a_bankroll_was_sized_for(deep):
    needed = bjsim.price_ramp(deep, "0:0,2:1", unit=10, ruin="50%")
    play = {"penetration": 260, "count": "hi-lo", "ramp": "0:0,2:1", "unit": 10, "seed": 1}
    trips = bjsim.risk(bankroll=round(needed.bankroll), rounds=250_000, trips=200, **play)
    assert needed.ruin == pytest.approx(0.5) and abs(trips.ruin - 0.5) < 4 * trips.ruin_se


@pytest.mark.parametrize("estimator", ["plain", "expected"])
def test_no_ramp_is_fitted_to_noise(deep, estimator):
    noisy = bjsim.simulate(count="hi-lo", penetration=260, hands=1e5, seed=2, estimator=estimator)
    with pytest.warns(bjsim.InputWarning, match="dealt again"):
        fitted = bjsim.best_ramp(noisy, bankroll=30_000)
    truth = bjsim.price_ramp(deep, fitted.ramp, unit=fitted.unit, bankroll=30_000)
    claimed, real = fitted.to_dict(), truth.to_dict()
    assert claimed["ev_se"] <= 0.02 * fitted.ev
    assert abs(fitted.ruin - truth.ruin) < 4 * np.hypot(claimed["ruin_se"], real["ruin_se"])


def test_scout_ranks_a_file_as_people_type_it(cli, tmp_path):
    rows = ["Casino;Rules;Pen;Min;Max;Others", "<b>Shallow;6d s17;4/6;$10;$1,000;0"]
    rows += [f"{name};6 decks;5/6;$10;$1,000;0" for name in ("Deep", "Twin")]
    (tmp_path / "tables.txt").write_text("\n".join(rows))
    printed = cli("scout tables.txt --bankroll 30000 --indices none --hands 5e6 --seed 1 --format json --out saved")
    tables = json.loads(printed.stdout)["tables"]
    assert [(one["name"], one["too_close_to"]) for one in tables] == [
        ("Deep", "Twin"),
        ("Twin", None),
        ("<b>Shallow", None),
    ]
    assert tables[0]["rounds_per_hour"] == pytest.approx(209)
    assert "<b>Shallow" not in (tmp_path / "saved" / "report.html").read_text(encoding="utf-8")
    assert bjsim.load("saved").summary.index[0] == "Deep"


def test_the_card_never_tells_a_surrender_as_a_hit(cli, tmp_path):
    (tmp_path / "plays.csv").write_text(
        "hand,upcard,index,at_or_above,below\nhard 17,A,1,stand,surrender\nhard 12,2,3,stand,hit\n"
    )
    shown = cli("strategy show basic-h17 --indices plays.csv --ramp 0:1,2:2x3 --unit 25 --out card.pdf").stdout
    assert "Rs R<+1" in shown and "H S+3" in shown and "2 x $75 from +2" in shown
    assert (tmp_path / "card.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run --count hi-lo --enter 1 --leave 2", "above --enter"),
        ("ramp --table-min 100 --table-max 50", "over its maximum"),
        ("run --count hi-lo --others 5 --ramp 0:1,2:3x4", "8 seats"),
        ("run --count hi-lo --side-count aces", "tags the ace 0"),
        ("scout tables.csv --bankroll 1000", "tables.csv, row 3"),
    ],
)
def test_refusals(cli, tmp_path, line, cause):
    (tmp_path / "tables.csv").write_text(f"{HEADER}Good,h17,5/6,10,500,0\nBad,h17,7/6,10,500,0\n")
    assert cause in cli(line, status=2).stderr


def test_a_cell_of_several_lines_or_with_colour_codes_is_one_name(tmp_path):
    (tmp_path / "tables.csv").write_text(f'{HEADER}"\x1b[32mBy the\nbar\x1b[0m",h17,5/6,10,"$1,000",0\n')
    (table,) = read_tables(tmp_path / "tables.csv")
    assert (table.name, table.maximum) == ("By the bar", 1000)
