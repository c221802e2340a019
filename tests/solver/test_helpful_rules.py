"""A rule that can only help the player never costs them, whatever the other rules are."""

from dataclasses import replace

import pytest
from hypothesis import given, settings

import bjsim
from bjsim.rulebook.words import CHOICES
from bjsim.solver.edge import best_ev
from tests.examples import casino_rules

# The worse value, then the better. Each only raises a pay, returns a bet, or adds a move that may be declined.
STEPS = {
    "natural_pays": (1.2, 1.5),
    "peek": (False, "obo"),
    "double": ("10-11", "any"),
    "double_after_split": (False, True),
    "max_hands": (1, 2),
    "hit_split_aces": (False, True),
    "surrender": ("none", "late"),
    "charlie": (0, 6),
    "double_split_aces": (False, True),
    "double_any_cards": (False, True),
    "redouble": (False, True),
    "rescue": (False, True),
    "free_bets": (False, True),
    "push_22": (True, False),
    "ties_lose": (True, False),
    "twenty_one_wins": (False, True),
    "natural_wins": (False, True),
    "suited_natural": (False, True),
    "bonus_21": (False, True),
}
# A pair is valued as if it were split again whenever it may be, so more hands are no free choice for the solver.
NOT_ONLY_HELPFUL = {
    "decks",
    "deck_size",
    "hit_soft_17",
    "resplit_aces",
    "insurance",
    "fresh",
    "mid_shoe_entry",
    "face_down",
}


def test_every_rule_is_either_tried_or_known_to_cut_both_ways():
    assert STEPS.keys() | NOT_ONLY_HELPFUL == CHOICES.keys()


def gain(rules, name, worse, better):
    if name == "hit_split_aces":
        rules = replace(rules, double_split_aces=False)
    if name == "double_split_aces":
        rules = replace(rules, hit_split_aces=True)
    return best_ev(replace(rules, **{name: better})) - best_ev(replace(rules, **{name: worse}))


@pytest.mark.parametrize("name", STEPS)
@settings(max_examples=3)
@given(rules=casino_rules(decks="inf", max_hands=2, redouble=False))
def test_a_helpful_rule_never_costs(name, rules):
    assert gain(rules, name, *STEPS[name]) >= -1e-9


@pytest.mark.parametrize("words", ["spanish21", "charlie5,sp2", "freebets,rescue,d9,nosplit"])
def test_obo_never_costs_more_than_enhc(words):
    assert gain(bjsim.Rules.parse(words), "peek", False, "obo") >= 0


@settings(max_examples=3)
@given(casino_rules(decks="inf", peek=True, max_hands=2))
def test_an_earlier_surrender_never_costs(rules):
    assert gain(rules, "surrender", "late", "early") >= -1e-9
