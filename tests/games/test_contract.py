"""Whatever a game says, the solver, the kernel and Table all follow. Each subclass here overrides one thing."""

import os
import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import bjsim
from bjsim import InputError, Rules
from bjsim.games import Action, Casino, check
from bjsim.rulebook.cards import PACK
from bjsim.rulebook.events import EVERY_PLAY
from bjsim.rulebook.games import all_games
from tests.examples import Generous
from tests.replaying import assert_agree


class StandsOn18(Casino):
    def dealer_draws(self, hand):
        return hand.total < 18


class StandsOn15(Casino):
    def dealer_draws(self, hand):
        return hand.total < 15


class NaturalPays5To4(Casino):
    def natural_pays(self):
        return 1.25


class NaturalPays13(Casino):
    def natural_pays(self):
        return 13


class DoubleCostsHalf(Casino):
    def doubled(self, position):
        return super().doubled(position)._replace(own=1.5)


class NoFives(Casino):
    def pack(self):
        return tuple(card for card in PACK if card.value != 5)


class NaturalPaysPi(Casino):
    def natural_pays(self):
        return 3.14159


class NaturalPaysAFortune(Casino):
    def natural_pays(self):
        return 10_000


class NamesEveryHand(Casino):
    def dealer_outcome(self, hand):
        return f"{hand.total} in {hand.cards}"

    def result(self, position, dealer):
        return 0


class ThirteenCards(Casino):
    def pack(self):
        return tuple(card for card in PACK if card.suit == "S")


class StopsAtFourCards(Casino):
    def dealer_draws(self, hand):
        return hand.cards < 4 and super().dealer_draws(hand)


class MustHitTo15(Casino):
    def objection(self, action, position):
        return "too low" if action is Action.STAND and position.hand.total < 15 else super().objection(action, position)


SUBCLASSES = [StandsOn18, StandsOn15, NaturalPays5To4, NaturalPays13, DoubleCostsHalf, NoFives]
SUBCLASSES += [Generous, StopsAtFourCards, MustHitTo15]


@pytest.mark.parametrize(
    ("game", "words"), [(name, word) for name, game in all_games().items() for word in ("", *game.variants)]
)
def test_every_built_in_game_meets_the_contract(game, words):
    check(game, words)
    assert_agree(Rules.parse(words, game=game), shoes=4)


@pytest.mark.parametrize(
    "game", [*SUBCLASSES[:3], *(pytest.param(one, marks=pytest.mark.slow) for one in SUBCLASSES[3:])]
)
def test_one_overridden_rule_is_followed_everywhere(game):
    rules = Rules.parse("fresh,sp2", game=game)
    exact, dealt = bjsim.solve(rules).chart_ev, bjsim.simulate(rules, hands=1e6, seed=1)
    assert abs(dealt.ev - exact) < 4 * dealt.ev_se
    assert abs(exact - bjsim.solve("sp2").chart_ev) > 0.005
    check(game, "fresh,sp2")


def test_a_round_remembers_what_a_rule_reads():
    class Charlie(Casino):
        def is_charlie(self, hand):
            return hand.cards >= 5

    for game in (Charlie, StopsAtFourCards, MustHitTo15):
        solved = bjsim.solve("inf,nosplit", game=game)
        dealt = bjsim.simulate(solved.rules, hands=1000, seed=1, estimator="expected")
        assert dealt.ev == pytest.approx(solved.chart_ev, abs=1e-8)
    assert bjsim.solve("inf,nosplit", game=Charlie).ev == pytest.approx(bjsim.solve("inf,nosplit,charlie5").ev)


def facts(limit):
    """A random test of a hand's total, softness, number of cards or values."""
    return st.one_of(
        st.integers(3, limit).map(lambda cards: lambda hand: hand.cards >= cards),
        st.integers(12, 20).map(lambda total: lambda hand: hand.total == total),
        st.integers(13, 19).map(lambda total: lambda hand: hand.soft and hand.total < total),
        st.integers(1, 10).map(lambda value: lambda hand: hand.cards <= 3 and value in hand.values),
        st.just(lambda hand: hand.cards % 2 == 1 and hand.total > 17),
    )


@st.composite
def own_games(draw):
    holds = {rule: draw(facts(6)) for rule in Casino.open_rules}
    move, odds = draw(st.sampled_from(EVERY_PLAY)), draw(st.sampled_from([0.5, 1.25, 2]))
    rules = {
        "pack": lambda self: [card for card in Casino.pack(self) if card.face != "J"],
        "dealer_draws": lambda self, hand: Casino.dealer_draws(self, hand) and not holds["dealer_draws"](hand),
        "dealer_outcome": lambda self, hand: (
            "18" if holds["dealer_outcome"](hand) else Casino.dealer_outcome(self, hand)
        ),
        "objection": lambda self, action, at: (
            "no"
            if action is move and holds["objection"](at.hand) and at.upcard != 6
            else Casino.objection(self, action, at)
        ),
        "is_over": lambda self, at: holds["is_over"](at.hand) or Casino.is_over(self, at),
        "is_natural": lambda self, at: at.hand.total == 21 and at.hand.cards == 2,
        "is_charlie": lambda self, hand: hand.cards > 2 and holds["is_charlie"](hand),
        "doubled": lambda self, at: Casino.doubled(self, at)._replace(stake=3 if holds["doubled"](at.hand) else 2),
        "natural_pays": lambda self: 1 + odds,
        "win_pays": lambda self, at: odds if holds["win_pays"](at.hand) else 1,
        "result": lambda self, at, dealer: max(Casino.result(self, at, dealer), -1 + holds["result"](at.hand)),
    }
    assert rules.keys() == Casino.open_rules.keys()
    chosen = draw(st.lists(st.sampled_from(sorted(rules)), min_size=2, max_size=4, unique=True))
    return type("Drawn", (Casino,), {name: rules[name] for name in chosen})


@settings(max_examples=int(os.environ.get("EXAMPLES", "8")))
@given(own_games(), st.sampled_from(["nosplit", "sp2,enhc", "sp2,ls,dany,obo", "sp3,es,h17"]))
def test_random_overrides_are_followed_or_refused_by_name(game, words):
    try:
        rules = Rules.parse(f"inf,{words}", game=game)
        exact, dealt = bjsim.solve(rules).chart_ev, bjsim.simulate(rules, hands=1000, seed=1, estimator="expected")
    except InputError as error:
        assume(not re.search("cannot (deal|take) drawn", str(error)))
        raise
    assert dealt.ev == pytest.approx(exact, abs=1e-8)
    assert_agree(Rules.parse(f"2d,{words}", game=game), shoes=20)


def test_hints_and_indices_follow_the_game_too():
    rules = Rules(game=StandsOn18, decks=2, max_hands=1)
    table = bjsim.Table(rules, cards="T 7 7 T")
    table.deal()
    assert table.hint().ev["stand"] == pytest.approx(2 * bjsim.solve(rules).dealer.loc["7", "p_bust"] - 1, abs=0.03)
    ours, usual = (bjsim.generate_indices(one).to_frame() for one in (rules, Rules(decks=2, max_hands=1)))
    assert "hard 17" not in set(usual["hand"][:10]) != set(ours["hand"][:10])


def test_a_double_takes_the_money_that_the_game_says():
    table = bjsim.Table(Rules(game=DoubleCostsHalf), cards="6 T 5 9 2", bankroll=15)
    table.deal(10)
    table.act("double")
    assert table.bankroll == 0


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (NaturalPaysPi, "pay of 3.14159"),
        (NaturalPaysAFortune, "may come to 10000 bets"),
        (NamesEveryHand, "outcomes for the dealer"),
    ],
)
def test_what_the_engine_cannot_hold_is_refused_by_name(game, message):
    with pytest.raises(InputError, match=f"cannot deal {game.__name__.lower()}.*{message}"):
        bjsim.simulate(Rules(game=game), "always-stand", hands=100)


@pytest.mark.parametrize("shuffle", [{"fresh": True}, {"penetration": 13}], ids=str)
def test_when_the_discards_run_out_too_a_pack_is_opened(shuffle):
    """Hardly any round takes 52 cards, so this deck has 13."""
    assert (
        assert_agree(
            Rules(game=ThirteenCards, decks=1, charlie=7, **shuffle), shoes=20, strategy="always-hit", spots=3
        )[1]
        > 5
    )
