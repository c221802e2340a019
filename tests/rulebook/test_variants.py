"""The rarer rules, where they meet, and the three games that are made of them."""

import numpy as np
import pytest

import bjsim
from tests import reference


@pytest.mark.parametrize("row", reference.rows("variants")[::3], ids=lambda row: row["rules"])
def test_reference_evs(row):
    assert bjsim.solve(row["rules"]).ev == pytest.approx(float(row["ev"]), abs=reference.variant_tolerance(row))


@pytest.mark.parametrize(
    ("words", "cards", "actions", "net"),
    [
        ("freebet", "8 T 8 T T 9", "p s s", -1),  # both lose, and the free hand costs nothing
        ("freebet", "9 T 9 9 T T", "p s s", 0),
        ("freebet", "8 T 8 9 T 3 9", "p s d", 1),  # a free double of a free hand wins two
        ("freebet", "8 T 8 9 T 4 T", "p s d", -2),  # a paid double of it loses one
        ("freebet", "6 T 5 T 2", "d", -1),
        ("push22", "T 6 9 6 T", "s", 0),
        ("push22", "A 6 K 6 T", "", 1.5),
        ("push22,charlie5", "2 6 3 6 2 3 4 T", "h h h", 1),
        ("spanish21", "6s 9 7s 9 8s", "h", 3),
        ("spanish21", "6h 9 7h 9 8h", "h", 2),
        ("spanish21", "6h 9 7s 9 8h", "h", 1.5),
        ("spanish21", "6s 9 7s 9 8s", "d", 2),  # a doubled 21 has no bonus
        ("spanish21", "2 9 3 9 4 5 7", "h h h", 1.5),
        ("spanish21", "A A K K", "", 1.5),
        ("redouble,rescue", "2 9 3 T 4 5", "d d r", -2),
        ("redouble", "2 9 3 T 2 4 9", "d d d", 8),
        ("obo", "8 T 8 T T 9 A", "p h s", -1),
        ("obo,21wins", "5 T 6 T A", "d", 2),  # paid at once, so the dealer never draws the ace
        ("obo,21wins", "8 T 8 3 T 9 A", "p h s", 1),  # the first hand carries the original bet, and was paid
        ("obo,21wins", "8 T 8 9 3 T A", "p s h", 0),  # the new hand keeps its pay, and the first loses
        ("obo,charlie5", "2 A 3 2 3 4 T", "h h h", 1),
        ("enhc", "8 T 8 T T 9 A", "p h s", -2),
        ("enhc,ls", "T T 6 A", "r", -1),
        ("peekace", "6 T 5 A 9", "d", -2),
        ("peekace", "6 A 5 T", "", -1),
        ("double-exposure", "T T 9 9", "s", -1),
        ("suited2:1", "Ah 9 Kh 9", "", 2),
    ],
)
def test_where_the_rules_meet(words, cards, actions, net):
    assert bjsim.replay(words, cards, actions).net == net


@pytest.mark.parametrize(
    ("preset", "row"), [("spanish21", "doubled"), ("freebet", "free"), ("double-exposure", "hard")]
)
def test_a_presets_basic_is_nearly_perfect_and_reads_back(preset, row, tmp_path):
    solution = bjsim.solve(preset)
    assert 0 <= solution.ev - solution.basic_ev < 0.0004
    assert solution.strategy.to_frame().index.str.contains(row).any()
    assert bjsim.Strategy.from_file(solution.strategy.save(tmp_path / "chart.csv")) == solution.strategy


def test_each_rules_effect_adds_up_to_the_edge():
    solution = bjsim.solve("inf,h17,6:5")
    effects = solution.by_rule["effect"]
    assert effects.sum() == pytest.approx(solution.ev, abs=1e-12)
    assert effects["6:5"] == pytest.approx(-0.3 * 8 / 169 * (1 - 8 / 169))


def test_suited_naturals_come_at_their_true_rate():
    outcomes = bjsim.simulate("1d,fresh,nodouble,nosplit,suited2:1", "mimic-dealer", 2e6, 1).outcomes["rounds"]
    naturals = outcomes[1.5] + outcomes[2.0]
    assert abs(outcomes[2.0] - naturals / 4) < 4 * np.sqrt(naturals * 3 / 16)


@pytest.mark.parametrize(("words", "reason"), [("exposed,es", "Early surrender"), ("dsa", "hsa")])
def test_contradictions_are_refused_with_their_reason(words, reason):
    with pytest.raises(bjsim.InputError, match=reason):
        bjsim.Rules.parse(words)


def test_play_names_what_is_special(cli):
    shown = cli('play --rules freebet --bet 10 --rounds 1 --cards "6 6 5 6 9 T"', "d\n").stdout
    assert shown.index("22 pushes every standing hand") < shown.index("free (d)ouble") < shown.index("has 22")
    shown = cli('play --rules spanish21 --bet 10 --rounds 1 --cards "6 J 5 9 2"', "d\nr\n").stdout
    assert "(r)escue" in shown and "Rescued (-$10.00)" in shown


def test_hi_lo_is_unbalanced_without_the_ten_spots():
    with pytest.warns(bjsim.InputWarning, match="unbalanced in this deck"):
        assert not bjsim.simulate("48cards", "mimic-dealer", 100, 1, count="hi-lo").to_dict()["balanced"]
