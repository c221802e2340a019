"""Every option goes through a save, a plan and the command that repeats a result."""

import json
import shlex
import shutil
from dataclasses import fields
from pathlib import Path

import pytest

import bjsim
from bjsim.options.keywords import PlayerKeywords
from bjsim.options.money import Sizing, Stakes
from bjsim.player.library import CHARTS
from bjsim.player.player import Player
from tests.examples import without_time

pytestmark = pytest.mark.filterwarnings("ignore:.*too noisy")

FORMATS = Path(__file__).parents[1] / "formats"
SMALL = {"hands": 2e4, "seed": 1}
# A value for each field that is not its default. A new field needs one here.
PLAYER = {
    "strategy": "basic-h17",
    "others": 2,
    "seat": 2,
    "spots": 2,
    "count": "mine.csv",
    "indices": "solved-5",
    "ramp": "0:1,2:3,4:3x4",
    "true_count": "truncate",
    "deck_estimate": "full",
    "side_count": "aces",
    "enter": 0,
    "leave": -1,
    "abandon": -3,
    "miscount": "25%",
    "cover": "double-at-most",
    "side_bet": "over-13=2",
    "side_ramp": "0:0,1:2",
    "errors": "30%",
}
STAKES = {"unit": 7, "rounds_per_hour": 77, "walk_minutes": 2, "expenses": 3}
SIZING = {
    "spread": "20-140",
    "bankroll": 90_000,
    "kelly": 0.3,
    "chip": 20,
    "steps": 3,
    "sit_out_below": -1,
    "table_min": 15,
    "table_max": 130,
    "most_spots": 2,
}
RUNS = {"a true count": PLAYER | STAKES, "a running count": {"count": "ko", "start": 3, "ramp": "0:1,9:3"}}


def records(result):
    """The player and the money of a run, or of a scout's best table."""
    record = result._record
    if isinstance(result, bjsim.Scouting):
        return record.tables[0].priced.player, record.tables[0].plan_money
    return record.asked.player, record.plan_money


def repeated(cli, result, command):
    return json.loads(cli(shlex.join(result._record.asked.typed.words(command)) + " --format json").stdout)


def test_every_field_has_a_keyword_and_a_value_here():
    assert {one.name for one in fields(Player)} == {"balanced", "strategy", *PlayerKeywords.__annotations__}
    wanted = {one.name for record in (Player, Stakes, Sizing) for one in fields(record)} - {"balanced"}
    assert wanted == {name for options in (*RUNS.values(), SIZING) for name in options}


@pytest.mark.parametrize("options", RUNS.values(), ids=RUNS)
def test_a_runs_options_survive_a_save_a_plan_and_its_command(options, cli, tmp_path):
    (tmp_path / "mine.csv").write_text("card,A,2,3,4,5,6,7,8,9,T\ntag,0,0,1,1,1,1,0,0,0,-1\n")
    first = bjsim.simulate("nosplit", **options, **SMALL)
    player, money = records(first)
    for record, usual in ((player, Player(None)), (money.stakes, Stakes())):
        assert all(getattr(record, name) != getattr(usual, name) for name in options if hasattr(record, name))
    printed = without_time(first.to_dict())
    assert without_time(repeated(cli, first, "run")) == printed

    first.save("saved")
    (tmp_path / "mine.csv").unlink()
    planned = bjsim.simulate(like="saved", **SMALL)
    assert (records(planned)[0], records(planned)[1].stakes) == (player, money.stakes)
    assert records(planned)[1].chosen == money.chosen
    assert without_time(planned.to_dict()) == printed == without_time(repeated(cli, planned, "run"))


def test_a_scouts_sizing_survives_a_save_a_plan_and_its_command(cli, tmp_path):
    (tmp_path / "tables.csv").write_text("name,rules,pen,min,others\nOne,nosplit,5/6,,1\n")
    first = bjsim.scout("tables.csv", indices="none", hands=1e7, seed=1, **SIZING)
    sizing = records(first)[1].sizing
    assert all(getattr(sizing, name) != getattr(Sizing(None), name) for name in SIZING)
    assert records(bjsim.load(first.save("saved")))[1].sizing == sizing
    assert without_time(repeated(cli, first, "scout")) == without_time(first.to_dict())
    fitted, best = bjsim.best_ramp(like="saved", seed=1), first.to_dict()["tables"][0]
    assert (fitted.ramp, fitted.unit, fitted.ruin) == (best["ramp"], best["unit"], best["ruin"])


def test_a_chart_of_ones_own_is_kept_whatever_its_name(tmp_path):
    shutil.copy(CHARTS / "never-bust.csv", tmp_path / "basic.csv")
    saved = bjsim.simulate("", tmp_path / "basic.csv", **SMALL).save(tmp_path / "saved")
    assert bjsim.simulate(like=saved, decks=2, **SMALL).ev < -0.05
    solved = bjsim.simulate("nosplit", **SMALL)
    assert (
        bjsim.simulate("h17", like=solved, **SMALL).strategy == bjsim.solve("nosplit,h17").strategy != solved.strategy
    )


@pytest.mark.parametrize(
    ("saved", "replaced", "key", "value"),
    [
        ({"count": "ko"}, {"decks": 2}, "start", -4),
        ({"count": "ko"}, {"rules": "h17"}, "start", -20),
        ({"count": "ko", "start": -20}, {"decks": 2}, "start", -20),
        ({"count": "red-7"}, {"decks": 2}, "start", -4),
        ({"count": "ko"}, {"count": "red-7"}, "start", -12),
        ({}, {"others": 6}, "rounds_per_hour", 52),
        ({"rounds_per_hour": 100}, {"others": 6}, "rounds_per_hour", 100),
        ({"count": "ko", "ramp": "0:0,1:1"}, {"ramp": "0:1"}, "others", 0),
        ({"count": "ko", "ramp": "0:0,1:1", "others": 1}, {"ramp": "0:1"}, "others", 1),
    ],
    ids=str,
)
def test_a_default_is_worked_out_again_only_when_what_it_follows_from_is_replaced(saved, replaced, key, value):
    plan = bjsim.simulate("nosplit", "never-bust", **saved, **SMALL)
    again = bjsim.simulate(like=plan, **SMALL)  # what the user chose is handed on from plan to plan
    assert bjsim.simulate(like=again, **replaced, **SMALL).to_dict()[key] == pytest.approx(value)


def test_bets_are_not_carried_over_to_another_count():
    plan = bjsim.simulate("nosplit", "never-bust", count="hi-lo", ramp="0:1,2:4", **SMALL)
    with pytest.raises(bjsim.InputError, match="Give `ramp=` for the new one"):
        bjsim.simulate(like=plan, count="ko")


def test_a_game_that_has_changed_is_said_to_have_and_is_solved_again(cli, tmp_path):
    game = "from bjsim.games import Casino\nclass Mine(Casino):\n    name = 'mine'\n    def is_charlie(self, hand):\n"
    (tmp_path / "mine.py").write_text(game + "        return hand.cards >= 7\n")
    cli("run --game mine.py --rules nosplit --hands 100 --out saved")
    assert not cli("run --from saved --game mine.py --hands 100 --format json").stderr
    (tmp_path / "mine.py").write_text(game + "        return hand.cards >= 4  # generous\n")
    with pytest.warns(bjsim.InputWarning, match="has changed since this plan was saved"):
        changed = bjsim.simulate(like="saved", game="mine.py", hands=100)
    assert changed.strategy == bjsim.solve("nosplit", game="mine.py").strategy != bjsim.load("saved").strategy


@pytest.mark.filterwarnings("ignore::bjsim.InputWarning")
@pytest.mark.parametrize(
    "saved", sorted([*FORMATS.glob("*/run*"), *FORMATS.glob("*/scout")]), ids=lambda path: "/".join(path.parts[-2:])
)
def test_a_released_plan_keeps_the_settings_that_it_was_dealt_with(saved):
    stored = json.loads((saved / "result.json").read_text())
    stored = stored["tables"][0] if stored["kind"] == "scout" else stored
    again = bjsim.simulate(like=saved, hands=2e5, seed=1).to_dict()
    kept = {*PLAYER, "start", "rules", "penetration", "unit"} - {"side_bet"}
    assert all(again[key] == stored[key] for key in kept if key in stored)
    assert again.get("walk_minutes", 0) == (stored.get("walk_minutes") or 0)
    assert again["rounds_per_hour"] == pytest.approx(stored["rounds_per_hour"], rel=0.03)
    for ours, theirs in zip(again.get("side_bets", ()), stored.get("side_bets", ()), strict=True):
        assert [line["pays"] for line in ours["lines"]] == [line["pays"] for line in theirs["lines"]]
