"""The test that holds the design together: shoes dealt by the kernel, replayed through Table."""

from collections import Counter as Tally

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bjsim import Rules, Table
from bjsim.analysis.seating import Play, checked, seated
from bjsim.engine import memory
from bjsim.engine.chunks import Dealer
from bjsim.engine.memory import LANES, Lanes
from bjsim.engine.setup import compile_seating
from bjsim.rulebook.games.casino import Casino
from bjsim.strategy.player import Player
from bjsim.table.coach import Coach
from bjsim.table.shoe import Shoe
from bjsim.table.table import question_at
from tests.examples import casino_rules, charts
from tests.test_table import OTHER_GAMES


class KernelShoe(Shoe):
    """Table's own shoe, made to pick the kernel's cards. It fails on one that it does not hold."""

    def __init__(self, rules, values):
        super().__init__(rules, 0)
        self.values = iter(values)

    def _pick(self):
        return [card.value for card in self.remaining].index(next(self.values))


def deal(rules, play, seed, shoes, expected=False):
    seating = seated(checked(rules, play, expected=expected), play)
    program, dealer = compile_seating(seating).program, Dealer(seating, seed, 0, LANES, logged=True)
    dealer.lanes = Lanes.for_program(program, whole_trail=4000)
    dealer.deal(0, LANES, seating.most_rounds * (np.arange(LANES) < shoes))
    return seating, dealer, dealer.lanes.trail % program.ranks + 1


def assert_agree(rules, play, seed=1, shoes=6):
    """Returns how often a shoe ran dry, and how often a new pack was opened."""
    seating, dealer, cards = deal(rules, play, seed, shoes)
    player, seen = Player(rules, seating.chart, seating.indices), Tally()
    for shoe in range(shoes):
        table = Table(rules, others=seating.others, spots=seating.spots)
        table._shoe = KernelShoe(rules, cards[:, shoe].tolist())
        coach, rounds = Coach(table, seating.counter), int(dealer.totals[memory.SHOE_ROUNDS, shoe])
        for number, (net, row) in enumerate(dealer.log[shoe, :rounds].tolist(), 1):
            if seating.counter:
                assert seating.counts[row] == np.clip(coach.counts()[1], seating.counts[0], seating.counts[-1])
            told = table.deal()
            while table.in_round:
                told += table.act(player.choose(question_at(table), coach.counts()[1] if seating.counter else 0))
            assert 10 * table.net == net
            assert not rules.cut or (told[-1].kind == "shuffle") == (number == rounds)
            own = [hand for hand in table.hands if hand.seat >= seating.others]
            seen.update(rounds=seating.spots, net=net, hands=len(own), busts=sum(hand.total > 21 for hand in own))
            seen.update(
                dealer_busts=seating.spots
                * (
                    table.dealer.total > 21
                    and any(hand.verdict != "Over 21, House Wins" and hand.verdict != "21, Player Wins" for hand in own)
                )
            )
            seen.update(
                dry=sum("discards" in one.detail for one in told), packs=sum("new pack" in one.detail for one in told)
            )
        assert dealer.totals[memory.SHOE_FLAT, shoe] == dealer.log[shoe, :rounds, 0].sum()
    sums = dealer.tally.by_cell.sum(0)[[memory.ROUNDS, memory.NET, memory.HANDS, memory.BUSTS, memory.DEALER_BUSTS]]
    assert sums.tolist() == [seen[key] for key in ("rounds", "net", "hands", "busts", "dealer_busts")]
    return seen["dry"], seen["packs"]


@settings(max_examples=25)
@given(casino_rules(), charts, st.integers(0, 10**9))
def test_random_rules_and_charts(rules, chart, seed):
    assert_agree(rules, Play(chart), seed)


@settings(max_examples=8)
@given(
    casino_rules(fresh=False, decks=2, hit_split_aces=False, charlie=0),
    st.sampled_from(["hi-lo", "ko", "halves", "zen"]),
    st.sampled_from(["floor", "truncate", "round"]),
    st.sampled_from(["exact", "half", "full"]),
    st.integers(0, 2),
    st.integers(1, 3),
)
def test_counts_indices_and_seats(rules, count, rounding, estimate, others, spots):
    play = Play("basic", count, "illustrious-18+fab-4", None, rounding, estimate, others, spots)
    assert_agree(rules, play, shoes=24)


@pytest.mark.parametrize("rules", [*OTHER_GAMES, Rules.parse("inf,h17"), Rules.parse("1d,fresh")], ids=repr)
def test_every_game(rules):
    assert_agree(rules, Play())


@pytest.mark.parametrize("words", ["1d,h17,es", "1d,enhc"])
def test_a_full_table_empties_a_single_deck(words):
    play = Play("basic", "hi-lo", "illustrious-18", others=2, spots=2)
    assert assert_agree(Rules.parse(words, penetration="100%"), play, shoes=LANES)[0] > 100


@pytest.mark.parametrize("shuffle", [{"fresh": True}, {"penetration": 13}], ids=str)
def test_when_the_discards_run_out_too_a_pack_is_opened(shuffle, monkeypatch):
    """Hardly any round takes 52 cards, so this deck has 13."""
    monkeypatch.setattr(Casino, "deck", (1,) * 9 + (4,))
    rules = Rules(decks=1, charlie=7, **shuffle)
    try:
        assert assert_agree(rules, Play("always-hit", spots=3), shoes=20)[1] > 5
    finally:
        compile_seating.cache_clear()


def test_cards_are_uniform_by_position():
    shares = np.array([4] * 9 + [16]) / 52
    rules = Rules(decks=1, penetration="100%")
    cards = np.hstack([deal(rules, Play("always-stand"), seed, LANES)[2][:52] for seed in range(80)])
    assert (np.sort(cards, axis=0) == np.sort(cards[:, :1], axis=0)).all()  # each shoe is one whole deck
    expected = cards.shape[1] * shares
    chi_square = sum(((np.bincount(row, minlength=11)[1:] - expected) ** 2 / expected).sum() for row in cards) * 51 / 52
    assert abs(chi_square - 51 * 9) < 4 * np.sqrt(2 * 51 * 9)


def test_shoes_and_neighbouring_seeds_are_independent():
    cards = np.stack([deal(Rules(), Play("always-stand"), seed, LANES)[2][:234] for seed in range(20)]).astype(float)
    z = (cards - cards.mean()) / cards.std()
    pairs = [(z[1:], z[:-1]), (z[1:, :, 1:], z[:-1, :, :-1]), (z[1:, :, :-1], z[:-1, :, 1:])]
    pairs += [(z[..., gap:], z[..., :-gap]) for gap in (1, 2, 4, 8, 16)]
    for first, second in pairs:
        assert abs((first * second).mean()) < 4 / np.sqrt(first.size)
    for gap in (1, 2, 3):  # within a shoe, only what drawing without replacement brings
        assert abs((z[:, gap:] * z[:, :-gap]).mean() + 1 / 311) < 4 / np.sqrt(z[:, gap:].size)
