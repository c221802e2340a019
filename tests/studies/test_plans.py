"""One saved plan, used everywhere; and ramps under cover."""

import json
import shlex

import pytest

import bjsim
from bjsim import InputError, InputWarning

pytestmark = pytest.mark.slow

TABLES = [
    {"name": "Good", "rules": "2d s17 sp2", "penetration": "75%", "min": 10, "max": 500, "others": 1},
    {"name": "Poor", "rules": "2d s17 sp2", "penetration": "55%", "min": 10, "max": 500, "others": 1},
]
COVER = "double-at-most,no-raise-after-loss"


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    person = {"errors": "1%", "miscount": "1%", "cover": COVER}
    scouted = bjsim.scout(TABLES, 20_000, indices="solved-18", hands=6e6, seed=1, **person)
    return scouted.save(tmp_path_factory.mktemp("plan") / "tables")


def test_a_scout_holds_its_card_and_indices_and_keeps_a_person_within_the_risk(plan):
    best = bjsim.load(plan).summary.iloc[0]
    assert (plan / "card.pdf").read_bytes().startswith(b"%PDF") and len(bjsim.Indices.load(plan / "indices.csv")) == 18
    assert best.name == "Good" and best.within_risk and 0.35 < best.kelly <= 0.5
    card = " ".join(" ".join(text.get_text() for text in bjsim.load(plan).plot_card().axes[0].texts).split())
    for words in (
        "Good: 2 decks",
        "hi-lo as a true count",
        "rounded down",
        "+1 for 2 3 4 5 6",
        "or more $",
        "Never raise",
    ):
        assert words in card


def test_a_run_from_a_scout_is_that_player_as_dealt(plan, cli):
    best = bjsim.load(plan).summary.iloc[0]
    run = json.loads(cli(f"run --from {plan} --hands 6e6 --seed 1 --estimator expected --out r --format json").stdout)
    assert (run["ev"], run["sd"], run["win_per_hour"]) == pytest.approx((best.ev, best.sd, best.win_per_hour))
    assert (run["others"], run["errors"], run["cover"], run["rounds_per_hour"]) == (1, "1%", COVER, pytest.approx(139))
    command = shlex.join(bjsim.load("r")._record.asked.typed.words("run"))
    assert "--from" in command and json.loads(cli(f"{command} --format json").stdout)["ev"] == run["ev"]
    assert bjsim.simulate(like="r", hands=6e6, seed=1, estimator="expected").ev == run["ev"]


def test_other_options_override_a_plan(plan):
    poor = bjsim.simulate(like=plan, table="poor", hands=1e4, others=0, errors="none").to_dict()
    assert (poor["penetration"], poor["others"], "errors" in poor) == (57, 0, False)
    flat = bjsim.simulate("6:5", like=bjsim.load(plan), hands=1e4, count="none", decks=4, errors=0).to_dict()
    assert (flat["rules"], flat["penetration"], flat["mean_bet"]) == ("4d,s17,6:5,sp2", 156, 1)
    with pytest.warns(InputWarning, match="outside the limits"):
        bjsim.simulate(like=plan, hands=1e4, unit=1000)
    with pytest.raises(InputError, match="Unknown table 'Best'"):
        bjsim.simulate(like=plan, table="Best")
    with pytest.raises(InputError, match="Add `like=`"):
        bjsim.risk(table="Good")


def test_ramp_risk_show_and_play_take_a_plan(plan, cli):
    best = bjsim.load(plan).summary.iloc[0]
    priced = json.loads(cli(f"ramp --from {plan} --hands 6e6 --seed 1 --format json").stdout)
    assert (priced["ramp"], priced["ruin"]) == (best.ramp, pytest.approx(best.ruin))
    trips = json.loads(cli(f"risk --from {plan} --hours 2 --trips 50 --seed 1 --format json").stdout)
    assert (trips["trip_rounds"], trips["bankroll"], trips["table_max"], trips["ramp"]) == (278, 20_000, 500, best.ramp)
    shown = json.loads(cli(f"strategy show --from {plan} --format json").stdout)
    assert (shown["ramp"], len(shown["indices"])) == (best.ramp, 18)
    played = cli(f"play --from {plan} --coach --seed 1", "400\n").stdout
    assert "2 decks" in played and "Coach: the right bet was" in played


def test_a_ramp_under_cover_is_dealt_and_never_repriced():
    options = {"count": "hi-lo", "cover": COVER, "hands": 1e6, "seed": 1}
    saved, other = (bjsim.simulate("2d,nosplit", ramp=ramp, **options) for ramp in ("0:1,2:4", "0:1,1:12"))
    priced = bjsim.price_ramp(saved, "0:1,1:12")
    assert (priced.ev, priced.sd) == (other.ev, other.sd)


def test_compare_prices_the_player_of_a_plan_against_flawless_play(plan, cli):
    found = json.loads(cli(f"compare --from {plan} --errors 3% --hands 1e6 --seed 1 --out c --format json").stdout)
    flawless, played = found["strategies"]
    assert (flawless["name"], played["errors"], played["cover"], played["verdict"]) == (
        "flawless",
        "3%",
        COVER,
        "worse",
    )
    assert flawless["ramp"] == played["ramp"] == bjsim.load(plan).summary.iloc[0].ramp and "cover" not in flawless
    command = shlex.join(bjsim.load("c")._record.asked.typed.words("compare"))
    assert json.loads(cli(f"{command} --format json").stdout)["strategies"][1]["ev"] == played["ev"]
