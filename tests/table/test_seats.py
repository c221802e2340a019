"""Seats, face-down games, and a number of rounds to a shuffle."""

import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bjsim
from bjsim import InputError, Rules, Table
from bjsim.rulebook.rules import describe, full_shoe
from tests import reference
from tests.examples import SOME_INDICES
from tests.replaying import assert_agree

pytestmark = pytest.mark.filterwarnings("ignore::bjsim.InputWarning")
# The dealer's 7 and T; then the others' hands, which stand on 17, hit 12 to 19, and bust; then the player's 16.
CARDS = "7 T  9 8  T 2 7  T 6 K  9 7 2"


@pytest.mark.parametrize("row", reference.rows("seats"), ids=lambda row: row["options"])
def test_a_counter_wins_what_a_simulator_in_a_casinos_order_found(row):
    options = reference.counter_options(row)
    ours = bjsim.simulate(strategy="basic-s17", count="hi-lo", indices="illustrious-18", hands=1e7, seed=1, **options)
    assert abs(ours.ev - float(row["ev"])) < 4 * np.hypot(ours.ev_se, float(row["ev_se"]))
    assert ours.sd == pytest.approx(float(row["sd"]), rel=0.003)


@settings(max_examples=8)
@given(
    st.sampled_from(["faceup", "facedown"]),
    st.sampled_from(["ls", "es", "enhc"]),
    st.sampled_from(["75%", "100%", "3 rounds"]),
    st.sampled_from([(1, 1), (2, 1), (2, 2), (2, 3)]),
    st.integers(1, 2),
    st.sampled_from([0, "10%"]),
)
def test_the_kernel_and_the_table_see_the_same_cards(dealing, rule, cut, place, spots, miscount):
    options = {"others": place[0], "seat": place[1], "spots": spots, "miscount": miscount, "deck_estimate": "quarter"}
    rules = Rules.parse(f"2d,sp2,{dealing},{rule}", penetration=cut)
    assert_agree(rules, shoes=24, count="hi-lo", indices=SOME_INDICES, abandon=-4, **options)


@pytest.mark.parametrize(
    ("rules", "seat", "hands"),
    [
        ("faceup", 4, ["9 8", "T 2 7", "T 6 K", "9 7"]),
        ("faceup", 2, ["9 8", "9 7", "T 2", "T 6"]),
        ("facedown", 4, ["? ?", "? ? 7", "T 6 K", "9 7"]),
        ("facedown", 1, ["9 7", "? ?", "? ?", "? ?"]),
    ],
)
def test_a_table_shows_and_tells_only_what_the_player_sees(rules, seat, hands):
    table = Table(rules, cards=CARDS, others=3, seat=seat)
    story = table.deal()
    assert [" ".join(str(card or "?") for card in hand.cards) for hand in table.hands] == hands
    assert table.active == table.hands[table.active].seat == seat - 1
    shown = Counter(card for hand in (*table.hands, table.dealer) for card in hand.cards if card)
    assert Counter(one.card for one in story if one.card) == shown
    assert sum(full_shoe(table.rules)) - sum(table.unseen) == shown.total()
    assert rules == "faceup" or not any("19" in str(one) for one in story)
    story += table.act("stand")
    assert sum(one.card is not None for one in story) == table.cards_used == 12
    assert None not in {card for hand in table.hands for card in hand.cards}


def test_no_seat_has_drawn_at_an_offer():
    table = Table("", cards="A 5  T 2 7  9 7", others=1)
    table.deal()
    assert [len(hand.cards) for hand in table.hands] == [2, 2]
    assert [str(one.card) for one in table.act("decline") if one.card] == ["7"]


def test_a_seat_changes_nothing_for_a_chart():
    runs = [bjsim.simulate(rules, others=2, seat=seat, hands=1e5, seed=1) for rules, seat in (("", 3), ("pitch", 1))]
    assert runs[0].plain_ev == runs[1].plain_ev
    assert [run.to_dict()["seat"] for run in runs] == [3, 1]


@pytest.mark.parametrize("rounds", [1, 7])
def test_counted_rounds_have_no_cut_card_effect(rounds):
    run = bjsim.simulate("1d,h17", penetration=f"{rounds} rounds", hands=7e6, seed=1)
    assert abs(run.ev - bjsim.solve("1d,h17").chart_ev) < 4 * run.ev_se
    assert run.to_dict()["shoes"] * rounds == run.rounds


def test_counted_rounds_are_read_back_and_kept_by_a_plan(tmp_path):
    rules = Rules.parse("1 deck, dealt face down, shuffle after 5 rounds")
    assert rules == Rules.parse(describe(rules)) == Rules(decks=1, face_down=True, penetration="5 rounds")
    assert rules != Rules.parse("1d,facedown,100%")
    saved = bjsim.simulate(rules, count="hi-lo", hands=1e7, seed=1).save(tmp_path / "run")
    assert bjsim.load(saved).rules == rules
    assert bjsim.simulate(like=saved, decks=2, hands=1e3).rules.rounds == 5
    assert bjsim.best_ramp(saved).to_dict()["penetration"] == "5 rounds"
    assert bjsim.deal(rules, hands=50, seed=1)["shoe"].value_counts().eq(5).all()


@pytest.mark.parametrize("words", ["dealer cards face up", "hole card face down"])
def test_the_dealers_cards_are_not_taken_for_the_players(words):
    with pytest.raises(InputError):
        Rules.parse(words)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run --others 2 --seat 4", "no seat 4"),
        ("play --seat 2", "no seat 2"),
        ("run 1d --penetration '9 rounds'", "after 8 rounds or fewer"),
        ("run 1d --others 3 --penetration '4 rounds'", "after 3 rounds or fewer"),
    ],
)
def test_refusals(cli, line, cause):
    assert cause in cli(line, status=2).stderr


def test_scout_takes_each_tables_seat_and_expenses(cli, tmp_path):
    rows = ["name,rules,penetration,min,others,seat,expenses", "A,1d pitch,3 rounds,25,2,1,$20", "B,1d,3 rounds,25,2,,"]
    (tmp_path / "tables.csv").write_text("\n".join(rows))
    printed = cli("scout tables.csv --bankroll 50000 --indices none --hands 1e7 --seed 1 --expenses=-2 --format json")
    tables = json.loads(printed.stdout)["tables"]
    assert [(one["name"], one["seat"], one["expenses"]) for one in tables] == [("B", 3, -2), ("A", 1, 20)]
    assert tables[0]["score"] == pytest.approx(tables[1]["score"], rel=0.03)  # which neither changes
