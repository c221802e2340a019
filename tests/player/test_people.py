"""Errors, miscounts and cover."""

import json
import math
import shlex
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bjsim
from bjsim import InputError, InputWarning, Rules
from bjsim.player.systems import COVER_WORDS
from bjsim.solver.splits import split_terms
from tests.reference import rows
from tests.replaying import assert_agree

COUNTER = {"count": "hi-lo", "indices": "illustrious-18", "ramp": "0:1,1:2,2:4,3:8,4:12"}
HABITS = """hand,upcard,right,answer
hard 16,T,hit,stand
hard 16,T,hit,hit
hard 16,T,hit,surrender
pair 8,6,split,stand
pair 8,6,split,split
pair 8,6,split,double
pair T,6,stand,split
pair T,6,stand,stand
insurance,A,decline,insure
insurance,A,decline,decline
"""


@pytest.fixture
def record(tmp_path):
    (tmp_path / "mine.csv").write_text(HABITS)
    return tmp_path / "mine.csv"


@pytest.mark.parametrize("row", [row for row in rows("infinite") if row["key"] == "chart_ev"], ids=str)
def test_a_rate_of_errors_is_solved_exactly(row, cli):
    solved = json.loads(cli(f"solve {row['options']} --format json").stdout)
    assert solved["chart_ev"] == pytest.approx(float(row["value"]), abs=1e-9)
    assert solved["win_per_hour"] == pytest.approx(1000 * solved["chart_ev"])


@pytest.mark.parametrize(
    ("words", "game", "errors"),
    [
        ("inf,rsa,es", "casino", "30%"),
        ("inf,sp3,ls", "casino", None),
        ("inf", "twentyone", "30%"),
        pytest.param("inf,freebet", "casino", "30%", marks=pytest.mark.slow),
        pytest.param("inf,spanish21,sp2", "casino", "30%", marks=pytest.mark.slow),
        pytest.param("inf", "pontoon", "30%", marks=pytest.mark.slow),
    ],
)
def test_the_solver_and_the_engine_agree_on_an_erring_player(words, game, errors, record):
    """With an infinite deck the engine works its graph out exactly, so resplits that are declined are checked too."""
    rules, errors = Rules.parse(words, game=game), errors or record
    solved = bjsim.solve(rules, errors=errors)
    assert solved.chart_ev < solved.basic_ev - 1e-3
    assert bjsim.simulate(rules, hands=1000, errors=errors, estimator="expected").ev == pytest.approx(
        solved.chart_ev, abs=2e-9
    )


def test_an_erring_player_at_one_deck_is_dealt_as_solved(record):
    rules = "1d,fresh"
    dealt = bjsim.simulate(rules, hands=2e7, seed=1, errors=record, estimator="expected")
    assert abs(dealt.ev - bjsim.solve(rules, errors=record).chart_ev) < 4 * dealt.ev_se


@pytest.mark.parametrize(("most", "again"), [(2, 0.3), (3, 0.3), (4, 0.3), (4, 1), (4, 0)])
def test_split_terms_count_the_hands_of_a_small_shoe(most, again):
    """Against every order of three pair cards and five others."""
    pairs, others, expected = 3, 5, [0.0, 0.0, 0.0]

    def deal(hands, done, left, chance):
        for is_pair in (0, 1) if done < hands else ():
            rest, own = (left[0] - 1 + is_pair, left[1] - is_pair), chance * left[is_pair] / sum(left)
            if own and is_pair and hands < most:
                deal(hands + 1, done, rest, own * again)
                expected[2] += own
                deal(hands, done + 1, rest, own * (1 - again))
            elif own:
                expected[is_pair] += own
                deal(hands, done + 1, rest, own)

    deal(2, 0, (others, pairs), 1)
    for kind in range(3):
        found = 0
        for half in split_terms(most, again):
            for extra, weight in half[kind].items():
                ways = math.perm(pairs, extra - 1 + (kind > 0)) * (1 if kind else others)
                found += weight * ways / math.perm(pairs + others, extra)
        assert found == pytest.approx(expected[kind])


@pytest.mark.filterwarnings("ignore::bjsim.InputWarning")
@settings(max_examples=8)
@given(
    st.sampled_from(["1d,sp2,es", "2d,sp3,ls", "2d,nosplit,enhc"]),
    st.sampled_from([None, "25%"]),
    st.sampled_from([0, "15%"]),
    st.sets(st.sampled_from(COVER_WORDS), min_size=1),
    st.sampled_from([{}, {"others": 1}, {"ramp": "-1:0,0:1,2:2x5"}, {"enter": 1, "leave": 0}, {"abandon": -3}]),
    st.integers(0, 99),
)
def test_the_kernel_agrees_with_the_table_for_any_person(words, errors, miscount, cover, more, seed):
    person = {"errors": errors, "miscount": miscount, "cover": sorted(cover)}
    assert_agree(Rules.parse(words, penetration="90%"), seed, shoes=25, strategy="basic-s17", **COUNTER | person | more)


def test_the_kernel_agrees_with_the_table_on_a_record(record):
    assert_agree(Rules.parse("2d,sp3"), shoes=60, errors=record)


@pytest.mark.slow
@pytest.mark.parametrize("row", rows("human"), ids=lambda row: shlex.split(row["options"])[-1])
def test_a_human_counter_meets_the_reference(row, cli):
    dealt = json.loads(cli(f"run {row['options']} --hands 1e8 --seed 1 --estimator expected --format json").stdout)
    assert abs(dealt["ev"] - float(row["ev"])) < 4 * math.hypot(dealt["ev_se"], float(row["ev_se"]))
    assert (dealt["sd"], dealt["mean_bet"]) == pytest.approx((float(row["sd"]), float(row["mean_bet"])), rel=3e-3)


def test_a_rate_of_zero_keeps_a_seeds_figures_and_jobs_change_none():
    def ev(**person):
        return bjsim.simulate("nosplit", hands=3e5, seed=5, **COUNTER, **person).ev

    person = {"errors": "5%", "miscount": "5%", "cover": "double-at-most"}
    assert ev() == ev(errors=0, miscount="0%") != ev(jobs=1, **person) == ev(jobs=3, **person)


@pytest.mark.slow
def test_intervals_keep_their_coverage():
    options = COUNTER | {"errors": "10%", "miscount": "10%", "cover": "double-at-most,no-raise-after-loss", "spots": 2}
    truth = bjsim.simulate("2d,sp2", hands=1e8, seed=0, estimator="plain", **options)
    runs = [bjsim.simulate("2d,sp2", hands=2e5, seed=seed, estimator="expected", **options) for seed in range(1, 201)]
    covered = sum(abs(run.ev - truth.ev) < 1.96 * math.hypot(run.ev_se, truth.ev_se) for run in runs) / len(runs)
    assert abs(covered - 0.95) < 3.5 * math.sqrt(0.95 * 0.05 / len(runs))


def test_deal_lists_the_count_believed():
    real, believed = (bjsim.deal("nosplit", hands=300, seed=1, count="hi-lo", miscount=rate) for rate in (0, "100%"))
    assert real.cards.equals(believed.cards) and real.running_count.any() and not believed.running_count.any()


def test_compare_prices_a_person_against_flawless_play(cli):
    line = "compare basic --rules nosplit --errors 10% --unit 25 --rounds-per-hour 80 --hands 2e6 --seed 1"
    flawless, erring = json.loads(cli(f"{line} --format json").stdout)["strategies"]
    exact = bjsim.solve("nosplit", errors="10%")
    assert (flawless["name"], erring["verdict"]) == ("flawless", "worse")
    cost = 25 * 80 * (exact.chart_ev - exact.basic_ev)
    assert abs(erring["difference_per_hour"] - cost) < 4 * erring["difference_per_hour_se"] + 0.02 * abs(cost)
    assert "an hour" in cli(f"{line} --no-save").stdout


def test_no_ten_splits_leaves_out_those_indices():
    result = bjsim.simulate("sp2", hands=1000, cover="no-ten-splits", **COUNTER).to_dict()
    assert (result["index_count"], result["cover"]) == (16, "no-ten-splits")


def test_a_record_goes_by_its_last_answers_and_says_what_it_leaves_out(tmp_path):
    def solved(rows):
        (tmp_path / "r.csv").write_text("hand,upcard,right,answer\n" + rows)
        return bjsim.solve("inf,nosplit", errors=tmp_path / "r.csv")

    wrong, right = "hard 11,6,double,hit\n", "hard 11,6,double,double\n"
    always, mended, half = solved(wrong), solved(5 * wrong + 20 * right), solved(20 * wrong + 10 * right)
    assert mended.chart_ev == pytest.approx(mended.basic_ev, abs=1e-12)
    assert half.chart_ev == pytest.approx((always.chart_ev + mended.chart_ev) / 2) and always.chart_ev < half.chart_ev
    assert 0.99 < always.to_dict()["unasked"] < 1
    with pytest.warns(InputWarning, match=r"never this player's.*hard 11 against 6 \(stand\)"):
        assert solved("hard 11,6,stand,hit\n").chart_ev == pytest.approx(mended.basic_ev, abs=1e-12)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(({name: rate}, "from 0 to 100%") for name, rate in product(("errors", "miscount"), ("101%", -0.1, 2))),
        ({"cover": "no-raise"}, "Unknown cover"),
        ({"errors": "missing.csv"}, "Cannot read missing.csv"),
        ({"errors": "often"}, "`errors=` must be a number"),
        ({"miscount": "2%", "count": None, "ramp": None, "indices": None}, "`miscount=` must go by a count"),
    ],
)
def test_nonsense_is_refused_by_name(options, message):
    with pytest.raises(InputError, match=message):
        bjsim.simulate(hands=1e12, **COUNTER | options)
