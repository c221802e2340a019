"""Outside figures, and how to read them."""

import csv
import math
import shlex
from pathlib import Path

import bjsim


def rows(name):
    with (Path(__file__).parent / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def edge_rules(row):
    return bjsim.Rules.parse(row["rules"], penetration=f"{row['penetration']} cards" if row["penetration"] else None)


def edge_tolerance(rules, error):
    """With one or two decks, "the best chart" has several readings."""
    return 4 * error + 0.00005 + 0.00015 * (rules.decks <= 2)


def counter_options(row):
    """A row's `options` as keywords."""
    words = shlex.split(row["options"])
    return {flag[2:].replace("-", "_"): value for flag, value in zip(words[::2], words[1::2], strict=True)}


def variant_tolerance(row):
    """With a finite shoe, the reference's resplits are approximate."""
    return 1e-9 if "inf" in row["rules"] else 0.00015


def net_tolerance(net, chance, rounds):
    """`composition` plays long hands by their number of cards, which moves a few among a loss, a push and a win."""
    return 4 * math.sqrt(chance * (1 - chance) / rounds) + (0.0004 if abs(net) <= 1 else 0)


def h17_indices():
    """Ours, by hand, upcard and the play at high counts."""
    games = [bjsim.Rules.parse(words, penetration=260) for words in ("h17", "h17,ls")]
    plain, with_surrender = (bjsim.generate_indices(game).to_frame() for game in games)
    plays = [*plain.to_numpy(), *with_surrender[with_surrender["at_or_above"] == "surrender"].to_numpy()]
    return {(hand, upcard, play): index for hand, upcard, index, play, *_ in plays}
