"""Policies are asked during the deal, on the very shoes that a chart plays."""

import random
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bjsim
from bjsim import InputError, Policy, Rules
from bjsim.rulebook.cards import name_of
from tests.examples import SOME_INDICES, casino_rules, charts, figures, random_chart
from tests.reference import published

SMALL = "2d,h17,sp2"
HI_LO = np.array([-1, 1, 1, 1, 1, 1, 0, 0, 0, -1])
PLAIN = ("rounds", "ev", "ev_se", "sd", "mean_bet", "played_rate", "win_rate", "blackjack_rate", "player_bust_rate")


def basic_for(rules):
    return bjsim.solve(rules).strategy


def plain(rules, strategy, **options):
    result = bjsim.simulate(rules, strategy, 20_000, 1, estimator="plain", **options)
    return pytest.approx([getattr(result, name) for name in PLAIN], rel=1e-12)


@settings(max_examples=6)
@given(casino_rules(max_hands=2, redouble=False), charts, st.integers(0, 2), st.integers(1, 2))
@pytest.mark.filterwarnings("ignore::bjsim.InputWarning")
def test_a_policy_that_plays_a_chart_has_its_figures(rules, chart, others, spots):
    seats = {"others": others, "spots": spots}
    assert plain(rules, Policy(chart.moves, vectorized=True), **seats).expected == plain(rules, chart, **seats)


@pytest.mark.parametrize("game", ["pontoon", "chase", "twentyone", "showdown"])
def test_every_game_takes_a_policy_and_perfect_play(game):
    rules = Rules(game=game)
    assert plain(rules, Policy(basic_for(rules).moves)).expected == plain(rules, "basic")
    gain = bjsim.compare(rules, ["basic", "perfect"], 3000, 1).summary.iloc[1]
    assert gain["difference"] >= -4 * np.nan_to_num(gain["difference_se"], nan=1)


@pytest.mark.parametrize("seats", [{}, {"others": 2, "spots": 2}])
def test_a_policy_that_counts_the_unseen_cards_has_the_counters_figures(seats):
    basic = basic_for(SMALL)

    def count(view):
        return -52 * (view.unseen @ HI_LO) // view.unseen.sum(1)

    def act(view):
        assert np.array_equal(count(view), view.true_count)
        moves = np.where(view.legal[:, 5] & (count(view) >= 3), 5, basic.moves(view))
        sixteen = (view.total == 16) & (view.upcard == 10) & (view.soft == 0) & (view.pair == 0)
        return np.where(sixteen, count(view) < 0, moves)

    policy = Policy(act, lambda view: np.select([count(view) >= 2, count(view) >= -1], [4, 1], 0), vectorized=True)
    counter = {"indices": SOME_INDICES[:2], "ramp": "-2:0,-1:1,2:4"}
    options = {"count": "hi-lo", "others": 1} | seats
    assert plain(SMALL, policy, **options).expected == plain(SMALL, basic, **counter, **options)


@pytest.mark.parametrize("rules", ["1d,h17,es,rsa", "2d,enhc,csm"])
def test_a_view_is_what_the_table_shows(rules):
    chart = random_chart(1)
    seen = set()

    def act(view):
        seen.add((view.round, view.total, view.cards, tuple(view.held), tuple(view.unseen)))
        return chart.moves(view)

    rounds = bjsim.deal(rules, Policy(act), 400, 1)
    for _, shoe in rounds.groupby("shoe"):
        table = bjsim.Table(rules, cards=" ".join(shoe["cards"]))
        for number, actions in enumerate(shoe["actions"]):
            table.deal()
            moves = actions.split()
            while table.in_round:
                hand = table.hands[table.active]
                held = np.bincount([card.value - 1 for card in hand.cards], minlength=10)
                assert (
                    number if table.rules.cut else 0,
                    hand.total,
                    len(hand.cards),
                    tuple(held),
                    table.unseen,
                ) in seen
                offer = (
                    {"insure": "i", "surrender": "r"}.get(table.legal_actions[0])
                    if "decline" in table.legal_actions
                    else None
                )
                table.act("decline" if offer and moves[:1] != [offer] else moves.pop(0))


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize("rules", [SMALL, f"{SMALL},csm"])
def test_memory_lasts_a_shoe_and_the_last_net_is_in_units(rules, vectorized):
    def bet(view):
        assert np.array_equal(view.memory[..., 0], view.round)
        view.memory[..., 0] += 1
        return np.where(view.last_net < 0, np.minimum(-2 * view.last_net, 8), 1)

    policy = Policy(basic_for(rules).moves, bet, memory=1, vectorized=vectorized)
    rounds = bjsim.deal(rules, policy, 3000, 1)
    last = rounds.groupby("shoe")["net"].shift(fill_value=0) * ("csm" not in rules)
    assert np.array_equal(rounds["bet"], np.where(last < 0, np.minimum(-2 * last, 8), 1))
    result = bjsim.simulate(rules, policy, 3000, 1)
    assert (result.plain_ev, result.sd, result.mean_bet) == pytest.approx(
        (rounds["net"].mean(), rounds["net"].std(), rounds["bet"].mean())
    )


def mixed(view):
    """Stands or hits at random on 12 to 16, and bets at random."""
    hits = view.legal[:, 1] & ((view.total < 12) | ((view.total < 17) & (view.random < 0.5)))
    return np.where(view.legal[:, 6], 6, hits)


def test_the_figures_are_the_same_for_any_workers():
    policy = Policy(mixed, lambda view: 3 * view.random, vectorized=True)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        ways = [{"jobs": 1}, {"jobs": 3}, {"executor": pool}]
        first, *others = (figures(bjsim.simulate(SMALL, policy, 2e5, 1, **way)) for way in ways)
    assert others == [first, first]
    assert first["mean_bet"] == pytest.approx(1.5, abs=4 * 0.87 / 2e5**0.5)


@pytest.mark.slow
def test_a_policys_intervals_hold_their_level():
    chart = bjsim.Strategy.from_function(lambda hand, upcard: "hit" if hand.total < 16 else "stand")
    policy = Policy(chart.moves, lambda view: 4 * view.random, vectorized=True)
    exact = 2 * bjsim.solve(f"{SMALL},csm", chart).ev
    runs = [bjsim.simulate(f"{SMALL},csm", policy, 16384, seed) for seed in range(200)]
    covered = np.mean([abs(run.ev - exact) < 1.96 * run.ev_se for run in runs])
    assert covered == pytest.approx(0.95, abs=4 * (0.95 * 0.05 / 200) ** 0.5)


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (Policy(lambda view: "split"), "answered split to .* against .*The legal moves there"),
        (Policy(lambda view: "fold"), "answered 'fold'"),
        (
            Policy(lambda view: 1 / 0),
            rf"{Path(__file__).name}, line \d+: ZeroDivisionError.*asked about .* against",
        ),
        (Policy(lambda view: view.true_count), "needs a count"),
        (Policy(lambda view: [0], vectorized=True), "one item for each table"),
        (Policy(mixed, lambda view: -1, vectorized=True), "A bet is from 0"),
        (Policy(mixed, lambda view: view.total, vectorized=True), "total.*the bet of round 1"),
        (lambda view: 0, "bjsim.Policy"),
        (lambda hand, upcard: hand.unseen, "no unseen.*bjsim.Policy"),
        (lambda hand, upcard: random.choice(["hit", "stand"]), "bjsim.Policy"),
    ],
)
def test_a_mistake_is_named(policy, message):
    with pytest.raises(InputError, match=message):
        bjsim.simulate(SMALL, policy, 1000, 1)


def test_a_policy_goes_wherever_a_strategy_is_dealt_and_nowhere_else(cli, tmp_path):
    (tmp_path / "mine.py").write_text("def act(view):\n    return 6 if view.legal[6] else int(view.total < 12)\n")
    cli(f"run {SMALL} --strategy mine.py --hands 1e3 --side-bet 21+3 --out saved")
    cli(f"sweep --rules {SMALL} --vary strategy=basic,mine.py --hands 1e3 --no-save")
    assert "mine is worse" in cli(f"compare basic mine.py --rules {SMALL} --hands 1e4 --no-save").stdout
    bets_five = Policy(mixed, lambda view: 5, vectorized=True)
    trips = bjsim.risk(SMALL, bets_five, unit=1, rounds=10, trips=20, seed=1)
    assert set(trips.results["wagered"]) == {50}
    for command in ("solve --strategy mine.py", "strategy show perfect", "drill --strategy mine.py"):
        assert "is a policy" in cli(command, status=2).stderr
    (tmp_path / "mine.py").write_text("raise SystemExit('run again')")
    assert "Strategy mine" in cli("report saved").stdout
    assert "Give it again" in cli("run --from saved", status=2).stderr


@pytest.mark.parametrize("rules", ["1d,h17,es,rsa,sp2", "2d,enhc,ls,charlie5,sp2"])
def test_perfect_agrees_with_hand(rules):
    from bjsim.solver.perfect import PERFECT_POLICY

    asked = []

    def act(view):
        moves = PERFECT_POLICY.act(view)
        asked.extend(zip(view.held, view.upcard, view.unseen, view.legal, moves, strict=True))
        return moves

    bjsim.simulate(rules, Policy(act, vectorized=True), 1000, 1, penetration="50%")
    words = ["stand", "hit", "double", "split", "surrender"]
    for held, upcard, unseen, legal, move in random.Random(1).sample(asked, 150):
        shoe = unseen + held + (np.arange(1, 11) == (upcard - 1) % 10 + 1)
        cards = ",".join(map(name_of, np.repeat(np.arange(1, 11), held).tolist()))
        advice = bjsim.hand(rules, cards, int(upcard), shoe=shoe.tolist())
        if legal[5]:
            assert (move == 5) == advice.take_insurance
        elif not legal[6]:
            evs = {word: advice.ev[word] for word, allowed in zip(words, legal, strict=False) if allowed}
            assert evs[words[move]] >= max(evs.values()) - 1e-4


def test_perfect_play_gains_what_prince_published():
    counter = {"count": "hi-lo", "indices": "solved-18", "name": "counter"}
    found = bjsim.compare(published.PERFECT_GAME, ["basic", counter, "perfect"], 2e5, 1)
    perfect = found.summary.loc["perfect"]
    assert perfect["difference"] == pytest.approx(published.PERFECT_GAIN, abs=4 * perfect["difference_se"] + 0.0002)
    assert 0.2 < found.summary.loc["counter", "share_of_gain"] < 0.8
    assert "of what perfect play gains over basic" in " ".join(str(found).split())


@pytest.mark.parametrize("rules", ["h17,es", "freebet,sp2"])
def test_a_short_run_of_a_new_chart_deals_what_a_long_run_does(rules):
    for chart in map(random_chart, range(3)):
        short = bjsim.simulate(rules, chart, 5000, 1)
        assert short.plain_ev == pytest.approx(bjsim.deal(rules, chart, 5000, 1)["net"].mean())


def test_many_charts_are_solved_as_one_is():
    frame = basic_for("h17").to_frame()
    codes = np.repeat(frame.to_numpy()[None], 3, 0)
    codes[1, 10] = "H"
    codes[2, 7] = "d"
    frames = [frame.copy() for _ in codes]
    for own, cells in zip(frames, codes, strict=True):
        own[:] = cells
    sources = [*frames, "never-bust", random_chart(1)]
    exact = [bjsim.solve("h17", source).ev for source in sources]
    assert bjsim.solve_charts("h17", sources) == pytest.approx(exact, abs=1e-9)
    assert bjsim.solve_charts("h17", codes, jobs=1) == pytest.approx(exact[:3], abs=1e-9)
    codes[2, 0, 0] = "P"
    for bad, message in ((codes, "Chart 2.*only a pair"), (codes[:, 1:], "Chart 0.*shape"), (["perfect"], "policy")):
        with pytest.raises(InputError, match=message):
            bjsim.solve_charts("h17", bad)
