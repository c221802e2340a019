"""Random rules and charts for property tests, and small helpers."""

import random
import sys

from hypothesis import strategies as st

import bjsim
from bjsim.rulebook.cards import UPCARDS, VALUES
from bjsim.rulebook.words import CHOICES
from bjsim.strategy.chart import Strategy
from bjsim.strategy.completing import total_labels
from bjsim.strategy.labels import EXACT, HARD, PAIR, Label

COMMAND = [sys.executable, "-m", "bjsim"]


@st.composite
def casino_rules(draw, **fixed):
    fields = {name: draw(st.sampled_from(list(choice.words.values()))) for name, choice in CHOICES.items()}
    fields["decks"] = draw(st.sampled_from([1, 1, 2, 6, 12, "inf"]))
    fields |= fixed
    if fields["surrender"] == "late" and not fields["peek"]:
        fields["surrender"] = "early"
    if not fields["fresh"] and fields["decks"] != "inf":
        fields["penetration"] = draw(st.sampled_from(["30%", "75%", "95%", "100%"]))
    return bjsim.Rules(**fields)


def random_chart(seed):
    """Any play in any cell, with exception rows; few pairs are split, which keeps the table small."""
    pick = random.Random(seed).choice
    plain = ["H", "H", "S", "S", "Dh", "Ds", "Rh", "Rs"]
    labels = [*total_labels(UPCARDS), Label(EXACT, 2, 10), Label(EXACT, 1, 7), Label(HARD, 16, 0, 3, True)]
    rows = {label: tuple(pick(plain) for _ in UPCARDS) for label in labels}
    for value in VALUES:
        rows[Label(PAIR, value)] = tuple(
            pick([*plain, *["P", "P", "Ph", "Rp"] * (3 if value in (1, 8, 10) else 0), "P"]) for _ in UPCARDS
        )
    return Strategy(rows, UPCARDS, "random")


charts = st.integers(0, 10**6).map(random_chart)


def figures(result):
    """Everything that a seed should fix."""

    def without_time(value):
        if isinstance(value, dict):
            return {key: without_time(item) for key, item in value.items() if key != "seconds"}
        return [without_time(item) for item in value] if isinstance(value, list) else value

    return without_time(result._document)
