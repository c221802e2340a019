"""Faults live where two features meet. So every pair is dealt under bounds checking, and held to Table."""

import os
import random
import subprocess
import sys
from itertools import combinations

import pytest

import bjsim
from bjsim import InputError, Rules
from bjsim.engine.compiler.checking import check_tables
from bjsim.engine.compiler.compiled import compile_setup
from bjsim.engine.compiler.decisions import PlayersMoves
from bjsim.engine.compiler.graph import walk
from bjsim.engine.compiler.program import check_hands
from bjsim.rulebook.events import Split
from bjsim.rulebook.games.casino import Casino
from bjsim.rulebook.words import CHOICES
from tests.examples import Generous, table_for
from tests.replaying import assert_agree

pytestmark = pytest.mark.filterwarnings("ignore::bjsim.InputWarning")

# Each feature's choices but its default. The games are small ones, at two decks and two hands.
RULE_FEATURES = {
    name: [value for value in dict.fromkeys(choice.words.values()) if value != choice.default]
    for name, choice in CHOICES.items()
} | {"decks": [1, "inf"], "double": ["9-11", "none"], "max_hands": [1, 3], "natural_pays": [1.2], "charlie": [5]}
RULE_FEATURES |= {"hole_card": ["2-6/T"], "game": [Generous]}
COUNTING = {
    "indices": ["illustrious-18+fab-4"],
    "ramp": ["-1:0,0:1,2:2x3"],
    "enter": [1],
    "abandon": [-2],
    "side_count": ["aces"],
    "miscount": ["20%"],
    "cover": ["double-at-most,no-cut-after-win,no-raise-after-loss"],
}
OTHER_FEATURES = {
    "side_bet": ["21+3=9/9/9/9/9", ("buster=250/50/12/4/2/2", "lucky-ladies=1000/125/19/9/4")],
    "errors": ["20%"],
    "others": [1],
    "spots": [2],
    "estimator": ["expected"],
    "logs_cards": [True],
    "logs_stakes": [True],
}
FEATURES = [(name, value) for name, values in (RULE_FEATURES | COUNTING | OTHER_FEATURES).items() for value in values]


def rules_of(features):
    """None where they do not go together."""
    words = {"decks": 2, "max_hands": 2} | {name: value for name, value in features.items() if name in RULE_FEATURES}
    try:
        rules = Rules(**{"hit_split_aces": "double_split_aces" in features} | words)
    except InputError:
        return None
    if not rules.mid_shoe_entry and {"enter", "ramp"} & features.keys():  # which sit rounds out
        return None
    return None if rules.cut is None and COUNTING.keys() & features else rules


def tables():
    """Sets of features that hold every pair which can be dealt, found greedily."""
    pairs = [(a, b) for a, b in combinations(FEATURES, 2) if a[0] != b[0] and rules_of(dict([a, b]))]
    random.Random(1).shuffle(pairs)
    while pairs:
        features, wanted = dict(pairs[0]), set(pairs)

        def new_pairs(feature, features=features, wanted=wanted):
            return sum((feature, one) in wanted or (one, feature) in wanted for one in features.items())

        for _ in range(9):
            fitting = [one for one in FEATURES if one[0] not in features and rules_of(features | dict([one]))]
            features.update([max(fitting, key=new_pairs)])
        pairs = [pair for pair in pairs if not set(pair) <= features.items()]
        yield features


def deal(features):
    rules = rules_of(features)
    play = {name: value for name, value in features.items() if name not in RULE_FEATURES}
    play |= {"strategy": "basic-s17"} | ({"count": "hi-opt-2"} if COUNTING.keys() & features else {})
    if "count" in play and rules.deck_size == 48:  # where it is unbalanced
        play["start"] = -8
    if "indices" in play and (rules.hole_card or rules.peek == "exposed" or "start" in play):
        play["indices"] = "solved-18"  # the shipped ones are refused
    estimator = play.pop("estimator", None)
    records = {name: play.pop(name, False) for name in ("logs_cards", "logs_stakes")}
    assert_agree(rules, shoes=6, **records, **play)
    assert bjsim.simulate(rules, hands=2e4, seed=1, estimator=estimator, **play).rounds == 2e4


@pytest.mark.slow
@pytest.mark.parametrize("half", [0, 1])
def test_every_pair_of_features_under_bounds_checking(half):
    script = f"from {__name__} import *\nfor one in list(tables())[{half}::2]: print(one, flush=True); deal(one)"
    checked = os.environ | {"NUMBA_BOUNDSCHECK": "1", "PYTHONWARNINGS": "ignore"}
    done = subprocess.run([sys.executable, "-c", script], env=checked, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout.splitlines()[-1] + done.stderr
    assert len(done.stdout.splitlines()) > 10


@pytest.mark.parametrize(
    ("part", "field", "spoil"),
    [
        ("program", "transitions", lambda table: table[:-10]),
        ("program", "by_count", lambda rows: rows[:-1]),
        ("program", "by_count", lambda rows: rows[:, :-1]),
        ("program", "bonuses", lambda rows: rows[:0]),
        ("program", "has_offers", lambda _: False),
        ("program", "quick_events", lambda count: count - 1),
        ("program", "cells", lambda _: 256),
        ("counting", "layers", lambda layers: layers[:-1]),
        ("counting", "following", lambda following: following + 1),
        ("counting", "on", lambda _: False),
        ("scoring", "values", lambda values: values[:-1]),
        ("scoring", "slopes", lambda slopes: slopes[:-1]),
        ("sides", "winners", lambda winners: winners[:-1]),
        ("sides", "pays", lambda pays: pays[:, :-1]),
    ],
)
def test_tables_that_do_not_fit_are_refused_before_the_first_card(part, field, spoil):
    play = {"strategy": "basic-s17", "count": "hi-lo", "indices": "illustrious-18", "others": 1, "side_bet": "21+3"}
    tables = compile_setup(table_for("2d,sp2,suited2:1", expected=True, **play))
    spoilt = getattr(tables, part)._replace(**{field: spoil(getattr(getattr(tables, part), field))})
    with pytest.raises(InputError, match="do not fit together"):
        check_tables(*tables._replace(**{part: spoilt})[:4])


def test_a_game_that_loses_its_splits_is_refused():
    class Forgetful(Casino):
        def after_split(self, board, position):
            after, events = super().after_split(board, position)
            return after, tuple(event for event in events if not isinstance(event, Split))

    setup = table_for("sp2,suited2:1", strategy="basic-s17")
    game = Forgetful(setup.rules)
    with pytest.raises(InputError, match="not those that finish"):
        check_hands(walk([game], setup, PlayersMoves(setup), 3), game)
