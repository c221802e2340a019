"""One set of defaults, the same in every command."""

import json

import pytest

import bjsim

COUNTER = {"strategy": "basic-s17", "count": "hi-lo", "ramp": "0:1,2:4", "hands": 2e4, "seed": 1}
pytestmark = pytest.mark.filterwarnings("ignore:.*too noisy")


def table(name="One", **cells):
    return {"name": name, "rules": "6d sp2", "penetration": "5/6", "min": 25} | cells


@pytest.mark.parametrize(
    ("seats", "pace"),
    [
        ({}, 100),
        ({"others": 0}, 209),
        ({"others": 6}, 52),
        ({"others": 1, "spots": 2}, 105),
        ({"spots": 2}, 100 * 139 / 209),
        ({"others": 6, "rounds_per_hour": 80}, 80),
        ({"enter": 1}, 100),
    ],
    ids=str,
)
def test_the_pace_goes_by_the_seats_that_are_stated(seats, pace):
    run = bjsim.simulate("nosplit", **COUNTER, **seats)
    assert run.to_dict()["rounds_per_hour"] == pytest.approx(pace)
    assert bjsim.price_ramp(run, COUNTER["ramp"]).to_dict()["rounds_per_hour"] == pytest.approx(pace)
    assert bjsim.simulate(like=run, hands=100).to_dict()["rounds_per_hour"] == pytest.approx(pace)
    trips = bjsim.risk(like=run, hours=10, trips=2, bankroll=1e4)
    assert trips.to_dict()["trip_rounds"] == round(10 * pace)


def test_a_walk_takes_five_minutes_unless_it_is_given():
    usual, given = (bjsim.simulate("nosplit", abandon=-1, walk_minutes=time, **COUNTER) for time in (None, 5))
    assert usual.to_dict()["win_per_hour"] == given.to_dict()["win_per_hour"]
    assert "each taking 5 minutes" in repr(usual)


@pytest.mark.parametrize("watching", [{"enter": 2}, {"ramp": "0:0,2:4"}], ids=str)
def test_a_player_who_watches_has_company(watching):
    assert bjsim.simulate("nosplit", **COUNTER | watching).to_dict()["others"] == 1
    with pytest.warns(bjsim.InputWarning, match="as in the textbooks"):
        assert bjsim.simulate("nosplit", others=0, **COUNTER | watching).to_dict()["others"] == 0
    with pytest.raises(bjsim.InputError, match="no mid-shoe entry"):
        bjsim.simulate("nosplit,nm", **COUNTER | watching)


def test_scout_and_ramp_choose_the_same_counter_and_find_the_same_worth():
    scouted = bjsim.scout([table()], 30_000, hands=1e7, seed=1).to_dict()["tables"][0]
    ramp = bjsim.best_ramp(rules="6d,sp2", penetration="5/6", table_min=25, bankroll=30_000, seed=1).to_dict()
    for found in (scouted, ramp):
        assert (found["count"], found["indices"], found["deck_estimate"]) == ("hi-lo", "solved-18", "half")
    assert scouted["win_per_hour"] == pytest.approx(ramp["win_per_hour"], rel=0.02)


def test_run_deals_what_is_typed(cli):
    run = json.loads(cli("run --count hi-lo --hands 100 --format json").stdout)
    assert (run["indices"], run["deck_estimate"], run["ramp"]) == (None, "exact", "0:1")


def test_the_spread_goes_by_the_decks_unless_a_table_has_its_own():
    tables = [table(f"{decks}d", rules=f"{decks}d nosplit", penetration="70%") for decks in (1, 2, 6)]
    tables.append(table("own", rules="1d nosplit", penetration="70%", spread=6))
    scouted = bjsim.scout(tables, 1e6, indices="none", hands=1e6, seed=1)
    assert scouted.summary["spread_allowed"].to_dict() == {"1d": 4, "2d": 8, "6d": 12, "own": 6}
    assert "a spread of 1 to 4 is allowed" in repr(scouted)


def test_a_table_without_mid_shoe_entry_is_priced_without_watching_and_keeps_its_own_warning():
    tables = [table("Open", others=2), table("Closed", rules="6d sp2 nm", others=2)]
    with pytest.warns(bjsim.InputWarning, match="Closed: There is no mid-shoe entry"):
        scouted = bjsim.scout(tables, 30_000, enter=2, indices="none", hands=1e6, seed=1)
    assert scouted.summary.loc["Closed", "played_rate"] == pytest.approx(1)
    assert scouted.summary.loc["Open", "played_rate"] < 0.5
    cards = {
        name: str([text.get_text() for text in scouted.plot_card(name).axes[0].texts]) for name in ("Open", "Closed")
    }
    assert "mid-shoe" in cards["Closed"] and "mid-shoe" not in cards["Open"]


def test_a_table_without_a_minimum_is_refused():
    with pytest.raises(bjsim.InputError, match="table_min="):
        bjsim.scout([table(min="")], 30_000)
