"""The tests that hold the design together: the kernel and Table agree round for round."""

from inspect import signature
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bjsim
from bjsim import Rules
from bjsim.engine.kernel.memory import BACKLOG, EVENTS, LANES, ROUNDS
from bjsim.games import Casino
from bjsim.rulebook import events
from bjsim.rulebook.cards import PACK
from tests.examples import SOME_INDICES, casino_rules, charts
from tests.replaying import assert_agree, deal

pytestmark = pytest.mark.filterwarnings("ignore::bjsim.InputWarning")
VALUES = np.array([card.value for card in PACK])


@settings(max_examples=14)
@given(casino_rules(), charts, st.integers(0, 10**9))
def test_random_rules_and_charts(rules, chart, seed):
    assert_agree(rules, seed, strategy=chart)


@settings(max_examples=5)
@given(
    casino_rules(fresh=False, decks=2, hit_split_aces=False, charlie=0, max_hands=2, redouble=False).filter(
        lambda rules: rules.peek != "exposed"  # whose columns no index of these is for
    ),
    st.sampled_from(["hi-lo", "ko", "halves", "zen"]),
    st.sampled_from(["floor", "truncate", "round"]),
    st.sampled_from(["exact", "half", "full"]),
    st.integers(0, 2),
    st.integers(1, 3),
)
def test_counts_indices_and_seats(rules, count, rounding, estimate, others, spots):
    options = {"true_count": rounding, "deck_estimate": estimate, "others": others, "spots": spots}
    assert_agree(rules, shoes=24, count=count, indices=SOME_INDICES, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"count": "hi-lo", "ramp": "-2:0,-1:1,2:2x3,4:3x6", "others": 1, "enter": 1, "leave": -1, "abandon": -3},
        {"count": "hi-lo", "ramp": "0:1,2:2x3", "side_bet": ["21+3", "lucky-ladies", "buster"]},
        {
            "count": "hi-opt-2",
            "side_count": "aces",
            "true_count": "truncate",
            "deck_estimate": "half",
            "ramp": "0:0,1:1",
        },
        {"count": "ko", "enter": -2, "abandon": -4},
    ],
    ids=["all moves", "side bets", "aces", "unbalanced"],
)
def test_how_a_counter_moves(options):
    assert_agree(Rules.parse("2d,sp2"), shoes=64, indices=SOME_INDICES, **options)


@pytest.mark.parametrize("options", [{}, {"others": 1, "spots": 2}], ids=str)
def test_suited_bonuses_on_split_hands_and_at_every_seat(options):
    def chasing(hand, upcard):
        return "split" if hand.pair in (6, 7, 8) else "hit" if hand.total < 16 else "stand"

    rules = Rules.parse("1d,bonus21,suited2:1,sp3", penetration=20)
    assert_agree(rules, shoes=LANES, strategy=chasing, side_bet="royal-match", **options)


class ManyPays(Casino):
    def win_pays(self, position):
        return 1 + (position.hand.total % 10 * 8 + min(position.hand.cards, 7)) / 20


@pytest.mark.parametrize("options", [{"others": 1}, {"spots": 3}], ids=str)
def test_more_pays_than_there_are_quick_events(options):
    """Those that find no room go through a ledger, and keep their starting hands."""
    rules = Rules.parse("2d,sp2", game=ManyPays)
    batch = deal(rules, {"strategy": "never-bust", **options}, 1, LANES)[1]
    assert batch.compiled.program.quick_from + batch.compiled.program.quick_events == EVENTS
    assert batch.tally.by_cell[0, ROUNDS] == 0
    assert_agree(rules, shoes=32, strategy="never-bust", **options)


@pytest.mark.parametrize("words", ["1d,h17,es,sp2", "1d,enhc,sp2"])
def test_a_full_table_empties_a_single_deck(words):
    options = {"count": "hi-lo", "indices": "illustrious-18", "others": 2, "spots": 2}
    assert assert_agree(Rules.parse(words, penetration="100%"), shoes=LANES, **options)[0] > 100


def values_dealt(rules, seed, cards):
    return VALUES[deal(rules, {"strategy": "always-stand"}, seed, LANES)[1].log.faces[:, :cards].T]


def test_cards_are_uniform_by_position():
    shares = np.array([4] * 9 + [16]) / 52
    cards = np.hstack([values_dealt(Rules(decks=1, penetration="100%"), seed, 52) for seed in range(80)])
    assert (np.sort(cards, axis=0) == np.sort(cards[:, :1], axis=0)).all()  # each shoe is one whole deck
    expected = cards.shape[1] * shares
    chi_square = sum(((np.bincount(row, minlength=11)[1:] - expected) ** 2 / expected).sum() for row in cards) * 51 / 52
    assert abs(chi_square - 51 * 9) < 4 * np.sqrt(2 * 51 * 9)


def test_shoes_and_neighbouring_seeds_are_independent():
    cards = np.stack([values_dealt(Rules(), seed, 234) for seed in range(20)]).astype(float)
    z = (cards - cards.mean()) / cards.std()
    pairs = [(z[1:], z[:-1]), (z[1:, :, 1:], z[:-1, :, :-1]), (z[1:, :, :-1], z[:-1, :, 1:])]
    pairs += [(z[..., gap:], z[..., :-gap]) for gap in (1, 2, 4, 8, 16)]
    for first, second in pairs:
        assert abs((first * second).mean()) < 4 / np.sqrt(first.size)
    for gap in (1, 2, 3):  # within a shoe, only what drawing without replacement brings
        assert abs((z[:, gap:] * z[:, :-gap]).mean() + 1 / 311) < 4 / np.sqrt(z[:, gap:].size)


def test_events_of_two_kinds_are_never_equal():
    """The compiler looks events up by equality, so a peek that equalled a split would be booked as one."""
    kinds = get_args(events.Event)
    alike = [kind(*[0] * len(signature(kind).parameters)) for kind in kinds]
    assert len(set(alike)) == len(kinds)


def test_a_suited_trio_after_a_split_is_judged_by_its_own_cards():
    def chasing(hand, upcard):
        return "split" if hand.pair in (6, 7, 8) else "hit" if hand.total < 16 else "stand"

    rounds = bjsim.deal("spanish21,sp2", chasing, 2e5, seed=3, decks=1)
    bonused = rounds[rounds["actions"].str.contains("p") & ((rounds["net"] % 1 > 0) | (rounds["net"] > 2))]
    assert len(bonused) > 50
    for one in bonused.itertuples():
        assert bjsim.replay("spanish21,sp2,1d", one.cards, one.actions).net == one.net


@pytest.mark.parametrize("words", ["spanish21", "suited2:1", "bonus21"])
def test_an_insurance_index_beside_suited_pays(words):
    assert_agree(Rules.parse(f"{words},sp2"), shoes=16, count="hi-lo", indices=SOME_INDICES)


def test_a_shoe_with_more_rounds_than_the_backlog_holds_books_each_under_its_count():
    play = {"rules": "12d,sp2", "hands": 6e4, "seed": 1, "penetration": 600, "count": "hi-lo"}
    booked, rounds = bjsim.simulate(estimator="plain", **play).by_count, bjsim.deal(**play)
    assert rounds.groupby("shoe").size().median() * LANES > BACKLOG
    assert booked["rounds"].sum() == len(rounds)
    assert (booked["rounds"] * booked["ev"]).sum() == pytest.approx(rounds["net"].sum())
