"""No card, drill or coach teaches a play that loses."""

import json
import random

import numpy as np
import pytest

import bjsim
from bjsim.player.card import StrategyCard
from bjsim.player.chart import lines_of
from bjsim.rulebook.columns import column_name
from bjsim.rulebook.rules import full_shoe

pytestmark = pytest.mark.filterwarnings("ignore::bjsim.InputWarning")

MOST_COST = 0.05 + 0.02  # of a bet; the rest is for one shoe's standing for all those of a count
GAMES = ["enhc", "h17", "ls", "es", "obo", "ndas", "d10", "freebets", "push22", "charlie5", "rescue", "peekace"]
MINE = [
    ["hard 11", "A", 1, "double", "hit"],
    ["hard 16", "T", 0, "stand", "hit"],
    ["hard 12", "2", -9, "stand", "hit"],
    ["hard 14", "T", 7, "hit", "stand"],
    ["pair T", "6", 0, "split", "stand"],
    ["hard 13", "T", 0, "surrender", "hit"],
]


def drawn(seed, folder):
    """A game, a count and a set of indices."""
    pick = random.Random(seed)
    words = {word: word for word in pick.sample(GAMES, 3)}
    for group in (("enhc", "obo", "peekace"), ("ls", "es")):
        for word in [word for word in group if word in words][1:]:
            del words[word]
    rules = bjsim.Rules.parse([*words, "sp2"], decks=pick.choice([2, 6, 8]))
    lines = [["hand", "upcard", "index", "at_or_above", "below"], *MINE]
    (folder / "mine.csv").write_text("\n".join(",".join(map(str, line)) for line in lines))
    indices = ["illustrious-18+fab-4", "solved-18", str(folder / "mine.csv")][seed % 3]
    return rules, pick.choice(["hi-lo", "hi-opt-1", "zen", "halves"]), indices


def shoe_at(rules, count, true_count, on_the_table):
    """Half a shoe whose cards, once those on the table have left it, have this true count."""
    tags, full = np.array(bjsim.Count.load(count).tags, float), np.array(full_shoe(rules))
    wanted = -(true_count + 0.5) * full.sum() / 52
    left = np.rint(full * (1 + wanted * tags / (full @ tags**2))).clip(0).astype(int)
    for card in on_the_table:
        left[card.value - 1] += 1
    return left.tolist()


def cost(rules, count, true_count, cards, upcard, move):
    """Of a move, against the chart's, by the solver with those very cards."""
    shoe = shoe_at(rules, count, true_count, [*cards, upcard])
    advice = bjsim.hand(rules, [card.face for card in cards], upcard.face, shoe=shoe)
    evs = advice.before_peek or advice.ev
    first, second, *drawn_later = (card.face for card in cards)
    if drawn_later:
        return max(evs["hit"], evs["stand"]) - evs[move] if move in ("hit", "stand") else 0
    table = bjsim.Table(rules, cards=f"{first} {upcard.face} {second} 7 2 2 2 2 2")
    chart = bjsim.Coach(table, count, "none")
    chart.deal()
    while "decline" in table.legal_actions and chart.lesson().right == "decline":
        chart.act("decline")
    return evs[chart.lesson().right] - evs[move]


@pytest.mark.parametrize("seed", [*range(3), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 12))])
def test_a_drill_a_card_and_the_coach_teach_only_what_gains(seed, tmp_path, cli):
    rules, count, indices = drawn(seed, tmp_path)
    drill = bjsim.drill("indices", rules, count=count, indices=indices, record=tmp_path / "r.csv", questions=60, seed=1)
    checked = 0
    while problem := drill.ask():
        right = drill.answer(problem.moves[0]).right
        if len(problem.cards) == 2 and problem.hand != "insurance" and problem.text.startswith("true"):
            assert cost(rules, count, problem.reading, problem.cards, problem.dealer[0], right) < MOST_COST, problem
            checked += 1
    assert checked > 10

    taught = drill._course.setup.player.indices.to_frame().iloc[:, :5].to_numpy().tolist()
    card = cli(f"strategy show --rules {rules} --count {count} --indices {indices} --format json")
    assert [list(play.values())[:5] for play in json.loads(card.stdout)["indices"]] == taught

    table, checked = bjsim.Table(rules, seed=seed), 0
    coach = bjsim.Coach(table, count, indices)
    while checked < 8:
        coach.deal()
        while table.in_round:
            lesson, (hand, *split) = coach.lesson(), table.hands
            if lesson.reason and not split and len(hand.cards) == 2 and "decline" not in table.legal_actions:
                upcard = table.dealer.cards[0]
                assert cost(rules, count, coach.counts()[1], hand.cards, upcard, lesson.right) < MOST_COST
                checked += 1
            coach.act(lesson.right)


def test_a_shipped_set_leaves_out_what_loses_and_says_so():
    with pytest.warns(
        bjsim.InputWarning, match="to double hard 11 against A at .1 costs 0.[23]. of a bet. It is left out"
    ):
        run = bjsim.simulate("enhc,sp2", count="hi-lo", indices="illustrious-18", hands=100)
    assert run.to_dict()["index_count"] == 15
    assert bjsim.simulate("sp2", count="hi-lo", indices="illustrious-18", hands=100).to_dict()["index_count"] == 18


def test_a_users_own_play_is_dealt_as_written_but_is_on_no_card():
    mine = bjsim.Indices.load("illustrious-18").to_frame()
    with pytest.warns(bjsim.InputWarning, match="hard 11 against A .* dealt as written"):
        run = bjsim.simulate("enhc,sp2", count="hi-lo", indices=mine, hands=100)
    assert run.to_dict()["index_count"] == 18
    for card in (run.plot_card(), run.strategy.plot(indices=mine, rules="enhc,sp2")):
        text = " ".join(" ".join(text.get_text() for text in card.axes[0].texts).split())
        assert "15 indices" in text and "It is left out" in text


@pytest.mark.parametrize(("rules", "count"), [("", "ko"), ("spanish21", "hi-lo")])
def test_true_count_indices_are_refused_on_a_running_count(rules, count):
    with pytest.raises(bjsim.InputError, match=r"goes by a true count.*solved-18"):
        bjsim.simulate(rules, count=count, indices="illustrious-18")


def test_running_count_indices_need_their_own_start():
    ko = bjsim.generate_indices("nosplit", "ko", top=5)
    with pytest.raises(bjsim.InputError, match="starts at -20, not at 0"):
        bjsim.simulate("nosplit", count="ko", start=0, indices=ko)
    with pytest.raises(bjsim.InputError, match="goes by a running count"):
        bjsim.simulate("nosplit", count="hi-lo", indices=ko)


def test_a_miss_is_priced_at_the_bet_of_its_count(tmp_path):
    def costs(ramp):
        options = {"indices": "illustrious-18", "ramp": ramp, "questions": 1, "seed": 1}
        drill = bjsim.drill("indices", "sp2", record=tmp_path / f"{len(ramp)}.csv", **options)
        problem = drill.ask()
        return drill.answer(next(move for move in problem.moves if move != drill._due[1].right)).cost

    assert costs("0:23") == pytest.approx(23 * costs("0:1")) and costs("0:1") > 0


def test_the_drill_and_the_coach_choose_the_usual_counter(cli):
    for line in ("drill indices --rules sp2", "drill bets --rules sp2", "play --coach --count hi-lo --rules sp2"):
        heading = " ".join(cli(line).stdout.split())
        assert "hi-lo" in heading and "half-deck estimates" in heading and "solved-18" in heading


def test_a_card_fits_two_index_cards_and_has_every_index_that_the_drill_asks(tmp_path):
    course = bjsim.drill("indices", "h17,ls", indices="solved", record=tmp_path / "r.csv")._course
    player = course.setup.player
    marks = StrategyCard(course.rules, player).marks(lines_of(player.chart))
    asked = {(str(card.hand), column_name(card.column)) for card in course.index_plays if card.hand}
    assert ("pair 5", "T") in asked <= marks.keys()
    width, height = bjsim.solve("h17,ls").strategy.plot(indices="solved", ramp="0:1,2:4", unit=25).get_size_inches()
    assert width <= 2 * 4 and height <= 6
