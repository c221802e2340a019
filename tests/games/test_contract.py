"""Whatever a game says, the solver, the kernel and Table all follow. Each subclass here overrides one thing."""

import pytest

import bjsim
from bjsim import InputError, Rules
from bjsim.rulebook.cards import PACK, Card
from bjsim.rulebook.games import all_games
from bjsim.rulebook.games.casino import Casino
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


class StandsOnAnything(Casino):
    def dealer_draws(self, hand):
        return False


class TwelveRanks(Casino):
    def pack(self):
        return (*PACK, Card(12, "X"))


class ThirteenCards(Casino):
    def pack(self):
        return tuple(card for card in PACK if card.suit == "S")


@pytest.fixture
def rules_of(monkeypatch):
    def register(game, **choices):
        if not isinstance(game, str):
            monkeypatch.setattr(game, "name", game.__name__.lower())
            monkeypatch.setitem(all_games(), game.name, game)
        return Rules(game=getattr(game, "name", game), **choices)

    return register


SUBCLASSES = [StandsOn18, StandsOn15, NaturalPays5To4, NaturalPays13, DoubleCostsHalf, NoFives]
VARIANTS = [(name, word) for name, game in all_games().items() for word in game.variants]


@pytest.mark.parametrize(
    ("game", "variants"), [*((game, ()) for game in (*all_games(), *SUBCLASSES)), *VARIANTS], ids=str
)
def test_the_solver_the_kernel_and_table_follow_the_game(rules_of, game, variants):
    fresh = {"fresh": True, "max_hands": 2} if "fresh" in getattr(all_games().get(game, game), "choices", ()) else {}
    rules = rules_of(game, variants=variants, **fresh)
    exact = bjsim.solve(rules).chart_ev
    for estimator in ("plain", "expected"):
        result = bjsim.simulate(rules, hands=1e6, seed=1, estimator=estimator)
        assert abs(result.ev - exact) < 4 * result.ev_se + 1e-9
    assert_agree(rules, shoes=4)
    if game in SUBCLASSES:
        assert abs(exact - bjsim.solve("sp2").chart_ev) > 0.005


def test_hints_and_indices_follow_the_game_too(rules_of):
    rules = rules_of(StandsOn18, decks=2, max_hands=1)
    table = bjsim.Table(rules, cards="T 7 7 T")
    table.deal()
    assert table.hint().ev["stand"] == pytest.approx(2 * bjsim.solve(rules).dealer.loc["7", "p_bust"] - 1, abs=0.03)
    ours, usual = (bjsim.generate_indices(one).to_frame() for one in (rules, Rules(decks=2, max_hands=1)))
    assert "hard 17" not in set(usual["hand"][:10]) != set(ours["hand"][:10])


def test_a_double_takes_the_money_that_the_game_says(rules_of):
    table = bjsim.Table(rules_of(DoubleCostsHalf), cards="6 T 5 9 2", bankroll=15)
    table.deal(10)
    table.act("double")
    assert table.bankroll == 0


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (NaturalPaysPi, "pay of 3.14159"),
        (NaturalPaysAFortune, "may come to 10000 bets"),
        (StandsOnAnything, "outcomes for the dealer"),
        (TwelveRanks, "12 ranks"),
    ],
)
def test_what_the_engine_cannot_hold_is_refused_by_name(rules_of, game, message):
    with pytest.raises(InputError, match=f"cannot deal {game.__name__.lower()}.*{message}"):
        bjsim.simulate(rules_of(game), "always-stand", hands=100)


@pytest.mark.parametrize("shuffle", [{"fresh": True}, {"penetration": 13}], ids=str)
def test_when_the_discards_run_out_too_a_pack_is_opened(rules_of, shuffle):
    """Hardly any round takes 52 cards, so this deck has 13."""
    assert (
        assert_agree(rules_of(ThirteenCards, decks=1, charlie=7, **shuffle), shoes=20, strategy="always-hit", spots=3)[
            1
        ]
        > 5
    )
