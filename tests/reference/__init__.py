"""Outside figures, and how to read them."""

import csv
from pathlib import Path

import bjsim


def rows(name):
    with (Path(__file__).parent / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def edge_rules(row):
    return bjsim.Rules.parse(row["rules"], penetration=row["penetration"] or None)


def edge_tolerance(rules, error):
    """With one or two decks, "the best chart" has several readings."""
    return 4 * error + 0.00005 + 0.00015 * (rules.decks <= 2)
