"""The rounds themselves, strategies written in Python, and the Gymnasium environment."""

import copy
import random
import subprocess
import time

import gymnasium
import pandas as pd
import pytest
from gymnasium.utils.env_checker import check_env

import bjsim
from tests.examples import COMMAND

ENVIRONMENT = "bjsim.gym:bjsim/Blackjack-v0"


@pytest.mark.parametrize(
    ("rules", "play"),
    [
        (bjsim.Rules.parse("h17,ls"), {"count": "hi-lo", "indices": "fab-4", "ramp": "0:0,1:1,3:4", "others": 0}),
        (bjsim.Rules.parse("freebet,sp2"), {}),
        (bjsim.Rules(game="twentyone"), {}),
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore::bjsim.InputWarning")
def test_deal_gives_the_rounds_of_the_run(rules, play):
    rounds = bjsim.deal(rules, hands=50_001, seed=1, **play)
    assert len(rounds) == 50_001
    assert rounds["net"].mean() == pytest.approx(
        bjsim.simulate(rules, hands=50_001, seed=1, **play).plain_ev, abs=1e-12
    )
    for row in rounds.sample(300, random_state=1).itertuples():
        assert bjsim.replay(rules, row.cards, row.actions).net * row.bet == row.net


def test_the_counts_are_those_before_the_round():
    shoe = bjsim.deal(hands=30, seed=1, count="hi-lo")
    tags = shoe["cards"].map(lambda cards: sum((one[0] in "23456") - (one[0] in "TJQKA") for one in cards.split()))
    assert shoe["running_count"].tolist() == [0, *tags.cumsum()[:-1]]
    assert (shoe["true_count"] == 52 * shoe["running_count"] // (312 - shoe["cards_dealt"])).all()


@pytest.mark.parametrize(("name", "read"), [("rounds.csv", pd.read_csv), ("rounds.parquet", pd.read_parquet)])
def test_a_file_holds_every_round_and_is_never_overwritten(cli, name, read):
    cli(f"deal --hands 2e5 --seed 1 --out {name}")
    assert (
        read(name)[["cards", "net"]].to_numpy().tolist()
        == bjsim.deal(hands=2e5, seed=1)[["cards", "net"]].to_numpy().tolist()
    )
    assert "never overwritten" in cli(f"deal --out {name}", status=2).stderr


def test_a_function_of_the_count_is_the_index_file_that_says_the_same():
    def counting(hand, upcard, true_count):
        if (hand.total, hand.soft, upcard) == (16, False, 10) and true_count >= 2:
            return "stand"
        return "hit" if hand.total < 17 else "stand"

    index = pd.DataFrame([{"hand": "hard 16", "upcard": "T", "index": 2, "at_or_above": "stand", "below": "hit"}])
    by_function = bjsim.simulate("", counting, 2e5, 1, count="hi-lo")
    by_index = bjsim.simulate("", "mimic-dealer", 2e5, 1, count="hi-lo", indices=index)
    assert by_function.ev == by_index.ev != bjsim.simulate("", "mimic-dealer", 2e5, 1).ev
    with pytest.raises(bjsim.InputError, match="goes by the count"):
        bjsim.simulate("", counting)


def test_a_function_sees_two_exact_cards_and_may_not_be_random():
    chart = bjsim.Strategy.from_function(lambda hand, upcard: "hit" if hand.values == (7, 5) else "stand").to_frame()
    assert (chart.loc["7,5", "4"], chart.loc["hard 12", "4"]) == ("H", "S")
    coin = random.Random(1)
    with pytest.raises(bjsim.InputError, match="cannot be random"):
        bjsim.simulate("", lambda hand, upcard: coin.choice(["hit", "stand"]))


def test_a_q_table_is_a_strategy():
    keys = [(total, upcard, soft) for total in range(4, 22) for upcard in range(1, 11) for soft in (False, True)]
    graded = bjsim.solve("inf", {key: int(key[0] < 17) for key in keys})
    assert graded.chart_ev == pytest.approx(bjsim.solve("inf", "mimic-dealer").chart_ev)


@pytest.mark.parametrize(
    "options",
    [
        {"rules": "h17,es", "count": "hi-lo"},
        {"rules": "spanish21"},
        {"rules": "double-exposure"},
        {"game": "twentyone"},
    ],
    ids=str,
)
def test_gymnasiums_own_check_and_random_play(options):
    environment = gymnasium.make(ENVIRONMENT, **options)
    check_env(environment.unwrapped)
    environment.action_space.seed(1)
    for seed in [1, *[None] * 300]:
        (_, info), over = environment.reset(seed=seed), False
        while not over:
            seen, reward, over, _, info = environment.step(environment.action_space.sample(info["action_mask"]))
            assert seen in environment.observation_space and not info["illegal"]
        assert reward == environment.unwrapped.table.net


def test_an_illegal_action_stands_and_the_hole_card_is_not_seen(monkeypatch):
    seen = set()
    for hole in "29T":
        monkeypatch.setattr(
            "bjsim.gym.Table", lambda rules, seed, hole=hole: bjsim.Table(rules, cards=f"T 9 6 {hole} T")
        )
        environment = gymnasium.make(ENVIRONMENT, count="hi-lo", disable_env_checker=True)
        seen.add(environment.reset()[0])
        _, reward, over, _, info = environment.step(3)
        assert (reward, over, info["illegal"]) == (-1, True, True)
    assert seen == {(16, 9, 0, 0, 2, 0, 0)}


@pytest.mark.parametrize("move", [5, "insure", [9, 0, 0, 0, 0, 1, 0]], ids=str)
def test_a_learners_insurance_is_graded_dealt_and_saved(move, tmp_path):
    plays = {(total, up, soft): int(total < 17) for total in range(4, 22) for up in range(2, 12) for soft in (0, 1)}
    insures_20 = plays | {(20, 11, 0, 10, 2, 5): move, (16, 11, 0, 0, 2, 5): 6}
    never, graded = (bjsim.solve("inf", policy) for policy in (plays, insures_20))
    cost = (4 / 13) ** 2 / 13 * (0.5 - 1.5 * 4 / 13)
    assert never.chart_ev - graded.chart_ev == pytest.approx(cost)
    assert graded.mistakes.set_index("hand").loc["insurance pair T", "cost_per_100"] == pytest.approx(100 * cost)
    dealt = bjsim.simulate("inf", insures_20, hands=100, estimator="expected")
    assert dealt.ev == pytest.approx(graded.chart_ev, abs=1e-9)
    assert bjsim.Strategy.from_file(graded.strategy.save(tmp_path / "a.csv")) == dealt.strategy == graded.strategy
    graded.strategy.save(tmp_path / "a.png")
    always = bjsim.solve("inf,es", plays | {("insurance", "A"): "insure"})
    assert never.chart_ev - always.chart_ev == pytest.approx((0.5 - 1.5 * 4 / 13) / 13)
    assert list(bjsim.compare("inf", [plays, always.strategy], 100).differences["hand"]) == ["insurance"]


def test_the_environment_can_be_copied_in_the_middle_of_a_round():
    environment = gymnasium.make(ENVIRONMENT, count="hi-lo")
    environment.reset(seed=2)
    twin = copy.deepcopy(environment)
    first, second = ((one.step(0)[:3], one.reset()[0]) for one in (twin, environment))
    assert first == second


def test_a_killed_deals_draft_is_cleared_by_the_next_and_a_path_may_have_a_colon(cli, tmp_path):
    folder = tmp_path / "h17-6:5"
    with subprocess.Popen([*COMMAND, "deal", "--hands", "1e8", "--out", folder / "long.csv"]) as long:
        while not list(folder.glob(".saving-*/long.csv")):
            time.sleep(0.02)
        cli("deal --hands 10 --out h17-6:5/first.parquet")
        assert list(folder.glob(".saving-*/long.csv"))
        long.kill()
    cli("deal --hands 10 --out h17-6:5/second.csv")
    assert sorted(path.name for path in folder.iterdir()) == ["first.parquet", "second.csv"]
