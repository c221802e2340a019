import json

import pytest

import bjsim
from bjsim import InputError, Rules
from bjsim.engine.runner.sums import Estimate
from bjsim.player.library import CHARTS
from bjsim.studies.compare import _verdict


def test_verdicts_and_pairing():
    comparison = bjsim.compare("h17", ["basic", "basic", "never-bust", "basic-s17"], hands=2e5, seed=1)
    rows = comparison.summary
    assert rows["verdict"].tolist()[:3] == ["baseline", "the same", "worse"]
    assert rows.iloc[1][["difference", "difference_se"]].tolist() == [0, 0]
    assert rows.loc["never-bust", "player_bust_rate"] == 0
    assert len(comparison.differences.query("strategy == 'basic-s17'")) == 3
    assert bjsim.compare("h17", ["never-bust", "basic"], hands=1e4, seed=1).summary["verdict"].iloc[1] == "better"


def test_a_close_call_says_how_many_rounds_would_tell():
    assert _verdict(Estimate(0.001, 0.001), 1.96, 1000) == ("too close to call", pytest.approx(7840, abs=1))
    assert _verdict(Estimate(-0.002, 0.001), 1.96, 1000) == ("worse", None)
    assert _verdict(Estimate(0.5, None), 1.96, 10) == ("too close to call", None)


def test_every_strategy_gets_the_whole_shoes_that_the_first_needs():
    rows = bjsim.compare("", ["basic", "always-stand"], hands=1000, seed=1, estimator="plain").summary
    assert rows["shoes"].nunique() == 1
    assert 1000 <= rows["rounds"].iloc[0] < 1060 < rows["rounds"].iloc[1]
    for name, row in rows.iterrows():
        assert bjsim.simulate("", name, row["rounds"], seed=1).plain_ev == pytest.approx(row["ev"])


@pytest.mark.filterwarnings("ignore:.*was made for")
def test_entries_may_count_differently():
    entries = [{"ramp": "0:1"}, {"ramp": "0:1,2:8", "indices": "illustrious-18"}]
    rows = bjsim.compare("2d", entries, hands=1e6, seed=1, count="hi-lo").summary
    assert rows.index.tolist() == ["basic + 0:1", "basic + illustrious-18 + 0:1,2:8"]
    assert rows["verdict"].iloc[1] == "better"


def test_a_sweeps_rows_are_runs_with_their_own_basic():
    grid = bjsim.sweep(
        Rules.parse("ls", penetration="50%"), {"decks": [1, "inf"], "rules": ["s17", "h17+ns"]}, hands=1e5, seed=1
    ).summary
    assert grid["rules"].tolist() == ["1d,s17,ls", "1d,h17", "inf,s17,ls", "inf,h17"]
    assert (
        grid["ev"][1]
        == bjsim.simulate(Rules.parse("1d,h17", penetration=26), hands=1e5, seed=1, estimator="expected").ev
    )


def test_a_sweep_over_ways_of_counting():
    grid = bjsim.sweep("2d", [("ramp", "0:1+2:2,0:1+2:8"), ("count", ["hi-lo", "zen"])], hands=1e5, seed=1).summary
    assert grid["mean_bet"][0] < grid["mean_bet"][2]


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({}, "nothing to vary"),
        ({"deck": [1]}, "Did you mean 'decks'"),
        ({"decks": [1, 13]}, "With decks=13"),
        ({"rules": ["exposed+es"]}, "Early surrender"),
        ({"decks": range(1, 13), "penetration": range(1, 1000)}, "limit is 10,000"),
    ],
)
def test_a_bad_grid_is_refused_before_any_game_is_dealt(vary, message):
    with pytest.raises(InputError, match=message):
        bjsim.sweep("", vary, hands=1e15)


def test_two_games_are_sent_to_sweep(cli):
    assert "bjsim sweep" in cli("compare basic basic --rules h17 --rules s17", status=2).stderr


def test_a_strategy_that_watches_brings_company_to_the_whole_table():
    entries = [{"ramp": "0:1"}, {"ramp": "0:0,2:1"}]
    rows = bjsim.compare("nosplit", entries, 1e3, 1, count="hi-lo").summary
    assert rows["others"].tolist() == [1, 1] and rows["rounds_per_hour"].tolist() == [100, 100]


H17 = bjsim.Strategy.from_file(CHARTS / "basic-h17.csv")


def test_two_charts_of_one_name_stay_apart(tmp_path):
    paths = [H17.save(tmp_path / "a" / "mine.csv"), tmp_path / "b" / "mine.csv"]
    bjsim.Strategy.from_file(CHARTS / "basic-s17.csv").save(paths[1])
    assert bjsim.compare("h17", paths, 100).summary.index.is_unique
    saved = bjsim.sweep("h17", {"strategy": paths}, 100).save(tmp_path / "sweep")
    first, second = json.loads((saved / "result.json").read_text())["rows"]
    assert first["inputs"]["chart"] != second["inputs"]["chart"]
