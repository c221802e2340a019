import random
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bjsim
from bjsim import IllegalActionError, OutOfCardsError, Rules, Table
from tests import reference
from tests.examples import casino_rules

OTHER_GAMES = [
    Rules(game="classic"),
    Rules(game="shoe"),
    Rules(game="chase"),
    Rules.parse("dealer17", game="chase"),
    Rules(game="showdown"),
    Rules.parse("hit", game="showdown"),
    Rules.parse("hardaces", game="showdown"),
    Rules(game="twentyone"),
]


def visible(table):
    return table.hands, table.dealer, table.legal_actions, table.unseen, table.bankroll, table.cards_used, repr(table)


@pytest.mark.parametrize("row", reference.rows("rounds"), ids=lambda row: row["shows"])
def test_reference_round(row):
    if row["net"] == "illegal":
        with pytest.raises(IllegalActionError, match="Cannot"):
            bjsim.replay(row["rules"], row["cards"], row["actions"])
    else:
        told = bjsim.replay(row["rules"], row["cards"], row["actions"])
        assert (told.net, told.cards_used) == (float(row["net"]), int(row["cards_used"]))


@pytest.mark.parametrize(
    ("rules", "cards", "actions", "net", "used"),
    [
        ("enhc", "A 6 K", "", 1.5, 3),  # nothing depends on the dealer's second card
        ("enhc", "T T 6 K", "h", -1, 4),
        ("enhc", "T A 6 K K", "i h", 0, 5),  # but insurance does
        ("enhc,es", "T A 6", "r", -0.5, 3),
        ("enhc,charlie5", "2 T 2 2 2 2", "h h h", 1, 6),
        ("charlie5", "2 6 2 T 2 2 2 2 T 5", "p h h h s", 0, 10),
        ("hsa", "A 6 A T 2 8 9 5", "p h s", -1, 8),
        ("es", "A A K 7", "", 1.5, 4),  # a natural is not offered surrender
        ("es", "T A 6 7", "i s", -1.5, 4),  # declining surrender leaves insurance
    ],
)
def test_corners_of_the_casino_game(rules, cards, actions, net, used):
    told = bjsim.replay(rules, cards, actions)
    assert (told.net, told.cards_used) == (net, used)


@pytest.mark.parametrize(
    ("actions", "cards", "message"),
    [
        ("", "T 9 6 T", "missing"),
        ("s s", "T 9 6 T", "left over"),
        ("x", "T 9 6 T", "Unknown action"),
        ("h", "T 9 6 T", "more than the 4"),
        ("s", "T 9 Z T", "Card 3"),
    ],
)
def test_a_bad_replay_says_why(actions, cards, message):
    with pytest.raises(bjsim.InputError, match=message):
        bjsim.replay("", cards, actions)


def test_without_actions_the_strategy_plays():
    assert bjsim.replay("", "8 6 8 T 3 9 T 2").actions == ("split", "double", "stand")
    assert bjsim.replay("", "8 6 8 T 5", strategy="always-stand").actions == ("stand",)


def test_an_illegal_action_changes_nothing():
    table = Table("ndas", cards="8 6 8 T 3 9 T 2")
    table.deal()
    table.act("split")
    before = visible(table)
    for action, why in (("double", "after a split"), ("r", "no surrender"), ("insure", "nothing is on offer")):
        with pytest.raises(IllegalActionError, match=why):
            table.act(action)
    with pytest.raises(IllegalActionError, match="in play"):
        table.deal()
    assert visible(table) == before


def test_an_exhausted_stacked_shoe_changes_nothing():
    table = Table("", cards="5 6 6 2 T")
    table.deal()
    before = visible(table)
    with pytest.raises(OutOfCardsError):
        table.act("double")  # the player's card is there, the dealer's is not
    assert visible(table) == before


@pytest.mark.parametrize(
    "rules", [Rules.parse("1d,es"), Rules(game="chase"), Rules.parse("hit", game="showdown")], ids=str
)
def test_nothing_reveals_the_hole_card(rules):
    views = []
    for hole in ("2", "9", "K" if rules.game == "casino" else "5"):
        table = Table(rules, cards=f"T A 6 {hole}")
        story = list(map(str, table.deal()))
        views.append((story, visible(table), table.hint(), table.hint(counting=True)))
    assert views[0] == views[1] == views[2]


def test_money_is_exact():
    table = Table("", cards="A 6 K 5", bankroll=100)
    table.deal("5")
    assert (table.net, table.bankroll) == (Decimal("7.50"), Decimal("107.50"))


def test_only_affordable_moves_are_legal():
    table = Table("", cards="8 A 8 7 T", bankroll=10)
    table.deal(10)
    assert table.legal_actions == ("hit", "stand")  # insurance was passed over
    with pytest.raises(IllegalActionError, match="to spare"):
        table.act("split")


def test_a_hint_is_the_hands_exact_value():
    table = Table("h17,ls", cards="T T 6 9")
    table.deal()
    assert table.hint() == bjsim.hand("h17,ls", "T,6", "T")


def test_a_dry_shoe_deals_no_card_twice_and_is_shuffled_after():
    table, dry = Table(Rules(decks=1, penetration="100%"), 1, others=0, spots=3), 0
    for _ in range(200):
        told = table.deal()
        while table.in_round:
            told += table.act(table.legal_actions[0] if "decline" not in table.legal_actions else "decline")
        cards = [card for hand in (*table.hands, table.dealer) for card in hand.cards]
        assert len(set(cards)) == len(cards)
        if any("dry" in one.detail for one in told):
            dry += 1
            assert sum(table.unseen) == 52
    assert dry > 10


@pytest.mark.parametrize(
    ("seed", "numbers"), [(1234567, [9, 8, 5, 9, 3, 10, 11, 5, 1, 11]), (42, [8, 5, 9, 6, 4, 9, 2, 3, 11, 7])]
)
def test_java_seeds(seed, numbers):
    table, told = Table(Rules(game="twentyone"), java_seed=seed), []
    for _ in range(2):
        told += table.deal() + table.act("decline") + table.act("decline") + table.act("hit")
    assert [one.card.value for one in told if one.card] == numbers


@settings(max_examples=60)
@given(st.one_of(casino_rules(), st.sampled_from(OTHER_GAMES)), st.integers(0, 10**6))
def test_random_play_conserves_money_and_ends(rules, seed):
    chance, table = random.Random(seed), Table(rules, seed, bankroll=60)
    house, won = table.house_bankroll or 0, Decimal(0)
    for _ in range(60):
        if not table.most_bet:
            break
        told = table.deal()
        for _ in range(100):
            if table.in_round:
                assert table.stake <= table.bankroll or table.offers_even_money
                told += table.act(chance.choice(table.legal_actions), min(1, table.bankroll - table.stake) // 1)
        assert not table.in_round
        assert table.net == sum(one.amount for one in told if one.kind == "verdict")
        won += table.net
        assert 0 <= table.bankroll == 60 + won
        assert table.house_bankroll in (None, house - won)
