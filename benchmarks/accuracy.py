"""Every reference figure beside ours, and then the summary in docs/accuracy.md. Exits 1 if one is missed."""

import math
import statistics
import warnings
from collections.abc import Iterator

import bjsim
from benchmarks.measuring import table
from tests import reference
from tests.reference import published

Pairs = Iterator[tuple[float, float]]
checked: list[tuple[str, float]] = []  # each check's name, and the share of its tolerance that it used


def verdict(name: str, difference: float, tolerance: float) -> str:
    checked.append((name, abs(difference) / tolerance))
    return "yes" if abs(difference) <= tolerance else "**no**"


def _solved(name: str) -> Pairs:
    for row in reference.rows(name):
        yield bjsim.solve(row["rules"], shoe=row.get("shoe")).ev, float(row["ev"])


def _removal() -> Pairs:
    rows = reference.rows("removal")
    effects = {words: bjsim.solve(words).removal for words in {row["rules"] for row in rows}}
    return ((effects[row["rules"]][row["removed"]], float(row["effect"])) for row in rows)


def _dealer() -> Pairs:
    rows = reference.rows("dealer")
    tables = {words: bjsim.solve(words).dealer for words in {row["rules"] for row in rows}}
    return ((ours, float(row[key])) for row in rows for key, ours in tables[row["rules"]].loc[row["upcard"]].items())


def _hands(columns: dict[str, tuple[str, str]]) -> Pairs:
    for row in reference.rows("hands"):
        for words in {words for key, (_, words) in columns.items() if row[key]}:
            ev = bjsim.hand(f"{row['rules']},{words}", row["hand"], row["upcard"]).ev
            yield from (
                (ev[action], float(row[key])) for key, (action, own) in columns.items() if row[key] and own == words
            )


def exact_figures() -> None:
    splits = {"split_sp2": ("split", "sp2"), "split_sp4": ("split", "sp4"), "split_sp4_rsa": ("split", "rsa")}
    groups = [
        ("EV off the top", _solved("exact_ev"), 1e-6),
        ("EV of part-dealt shoes", _solved("depleted"), 1e-6),
        ("Effects of removal", _removal(), 1e-6),
        ("Stand, hit and double", _hands({action: (action, "nosplit") for action in ("stand", "hit", "double")}), 1e-9),
        ("Splits", _hands(splits), 1e-6),
        ("Dealer's outcomes", _dealer(), 1e-9),
    ]
    rows = []
    for name, pairs, tolerance in groups:
        differences = [abs(ours - theirs) for ours, theirs in pairs]
        rows.append(
            [
                name,
                len(differences),
                f"{max(differences):.0e}",
                f"{tolerance:.0e}",
                verdict(name, max(differences), tolerance),
            ]
        )
    table(
        "The solver beside Farmer's analyzer", ["Figures", "How many", "Largest difference", "Tolerance", "Met"], rows
    )


def house_edges() -> None:
    rows = []
    for row in reference.rows("house_edge"):
        rules = reference.edge_rules(row)
        theirs = float(row["house_edge"])
        result = bjsim.simulate(rules, precision=1e-5, seed=1)
        met = verdict(row["rules"], result.house_edge - theirs, reference.edge_tolerance(rules, result.ev_se))
        rows.append(
            [
                f"`{row['rules']}`",
                row["penetration"],
                f"{theirs:.3%}",
                f"{result.house_edge:.4%} ± {result.ev_se:.4%}",
                met,
            ]
        )
    table("House edges beside Hoppe's", ["Rules", "Cut", "Published", "bjsim", "Met"], rows)


def other_games() -> None:
    rows = []
    for row in reference.rows("other_games"):
        rules = bjsim.Rules.parse(row["rules"], game=row["game"])
        theirs = float(row["ev"])
        name = f"`{row['game']}` {row['rules']}".strip()
        if row["strategy"] == "composition-dependent":
            exact = bjsim.solve(rules).ev
            rows.append(
                [name, "perfect play", f"{theirs:+.5%}", f"{exact:+.5%}", "", verdict(name, exact - theirs, 1e-9)]
            )
            continue
        exact = bjsim.solve(rules, row["strategy"]).chart_ev
        result = bjsim.simulate(rules, row["strategy"], 2e8, 1, estimator="plain")
        met = verdict(name, max(abs(result.ev - theirs) / (4 * result.ev_se), abs(exact - theirs) / 1e-9), 1)
        rows.append(
            [name, row["strategy"], f"{theirs:+.5%}", f"{exact:+.5%}", f"{result.ev:+.3%} ± {result.ev_se:.3%}", met]
        )
    table("The other games", ["Game", "Strategy", "Reference EV", "Solved", "Simulated", "Met"], rows)


def counting() -> None:
    game = bjsim.Rules.parse(published.HI_LO_GAME["rules"], penetration=published.HI_LO_GAME["penetration"])
    result = bjsim.simulate(game, hands=2e9, seed=1, estimator="expected", **published.HI_LO_PLAY)
    theirs = published.HI_LO
    worst = max(
        abs(ours["ev"] - float(row["ev"])) / math.hypot(ours["ev_se"], float(row["sd"]) / math.sqrt(int(row["rounds"])))
        for row, (_, ours) in zip(reference.rows("hi_lo"), result.by_count.iterrows(), strict=True)
    )
    error = math.hypot(result.ev_se, theirs["ev_se"])
    figures = [
        ("Hi-Lo ramp: EV", theirs["ev"], result.ev, 4 * error, ".5f"),
        ("Hi-Lo ramp: deviation", theirs["sd"], result.sd, 0.003, ".3f"),
        ("Hi-Lo ramp: mean bet", theirs["mean_bet"], result.mean_bet, 0.002, ".3f"),
        ("Hi-Lo ramp: SCORE", theirs["score"], result.score, 8 * error / result.ev * result.score, ".1f"),
        ("Hi-Lo: worst of 21 true counts, in standard errors", 0, worst, 4, ".1f"),
    ]
    for words, (variance, covariance) in published.VARIANCES.items():
        two = bjsim.simulate(words, f"basic-{words[:3]}", 2e8, 1, spots=2).to_dict()
        figures.append((f"`{words}`: variance", variance, two["spot_variance"], 0.0015, ".3f"))
        figures.append((f"`{words}`: covariance of two spots", covariance, two["spot_covariance"], 0.0015, ".3f"))
    none, ten, both = (bjsim.solve(words).chart_ev for words in ("ns", "es10", "es"))
    for upcard, worth in (("A", both - ten), ("T", ten - none)):
        figures.append((f"Early surrender against {upcard}", published.EARLY_SURRENDER[upcard], worth, 3e-4, ".4f"))
    rows = [
        [name, format(a, form), format(b, form), verdict(name, b - a, tolerance)]
        for name, a, b, tolerance, form in figures
    ]
    for name, (betting, insurance) in published.CORRELATIONS.items():
        count = bjsim.Count.load(name)
        ours = count.betting_correlation, count.insurance_correlation
        met = verdict(name, max(abs(ours[0] - betting), abs(ours[1] - insurance)), 0.006)
        rows.append(
            [
                f"`{name}`: betting and insurance correlation",
                f"{betting}, {insurance}",
                "{:.3f}, {:.3f}".format(*ours),
                met,
            ]
        )
    table("Counting and other figures", ["Figure", "Reference", "bjsim", "Met"], rows)


def variants() -> None:
    rows = []
    for row in reference.rows("variants"):
        ours = bjsim.solve(row["rules"])
        theirs = float(row["ev"])
        misses = [abs(ours.ev - theirs) / reference.variant_tolerance(row)]
        misses += [abs(ours.ev - float(row["published"])) / 0.0003] if row["published"] else []
        known = f"{float(row['published']):+.3%}" if row["published"] else ""
        figures = [known, f"{theirs:+.5%}", f"{ours.ev:+.5%}", f"{ours.ev - ours.basic_ev:z.4%}"]
        rows.append([f"`{row['rules']}`", *figures, verdict(row["rules"], max(misses), 1)])
    table("Rarer rules", ["Rules", "Published", "Reference", "bjsim", "`basic` gives up", "Met"], rows)


def side_bets() -> None:
    rows = []
    for row in reference.rows("side_bets"):
        ours = bjsim.side_bet(row["bet"], row["rules"]).house_edge
        theirs = float(row["house_edge"])
        met = verdict(row["bet"], ours - theirs, 1e-6)
        rows.append([f"`{row['bet']}`", f"`{row['rules']}`", f"{theirs:.4%}", f"{ours:.4%}", met])
    for name, (tags, start, share, edge) in published.COUNTED_SIDE_BETS.items():
        play = {"count": tags, "side_bet": name, "side_ramp": {start - 1: 0, start: 1}}
        ours = bjsim.simulate(penetration=260, hands=3e8, seed=1, estimator="plain", **play).side_bets.loc[name]
        met = verdict(name, max(abs(ours["played_rate"] / share - 1), abs(-ours["house_edge"] / edge - 1)), 0.1)
        found = f"{ours['house_edge']:.1%} ± {ours['ev_se'] / ours['mean_bet']:.2%} in {ours['played_rate']:.1%}"
        rows.append(
            [f"`{name}`, counted, from {start:+d}", "`6d`", f"{-edge:.1%} in {share:.1%} of rounds", found, met]
        )
    table("Side bets: the house edge", ["Bet", "Rules", "Reference", "bjsim", "Met"], rows)


def moving_counters() -> None:
    rows = []
    others = ("sd", "mean_bet", "played_rate")
    for row in [*reference.rows("counter"), *({"played_rate": 1} | one for one in reference.rows("human"))]:
        ours = bjsim.simulate("", "basic-s17", 4e7, 1, estimator="expected", **reference.counter_options(row)).to_dict()
        misses = [abs(ours["ev"] - float(row["ev"])) / (4 * math.hypot(ours["ev_se"], float(row["ev_se"])))]
        misses += [abs(ours[key] / float(row[key]) - 1) / 0.003 for key in others]
        evs = [f"{float(side['ev']):.5f} ± {float(side['ev_se']):.5f}" for side in (row, ours)]
        pairs = [f"{float(row[key]):.3f} / {ours[key]:.3f}" for key in others]
        rows.append([f"`{row['options']}`", *evs, *pairs, verdict(row["options"], max(misses), 1)])
    header = ["Options", "Reference EV", "bjsim", "Deviation", "Mean bet", "Share played", "Met"]
    table("A counter who moves, miscounts or uses cover", header, rows)
    found = reference.h17_indices()
    rows = [
        [f"{play} {hand} against {upcard}", f"{index:+d}", f"{ours:+d}", verdict(hand, ours - index, 1)]
        for (hand, upcard, play), index in published.H17_INDICES.items()
        for ours in [found[hand, upcard, play]]
    ]
    table("Hi-Lo indices under H17", ["Play", "Published", "bjsim", "Met"], rows)


def known_cards_and_errors() -> None:
    rows = []
    for row in reference.rows("infinite"):
        ours = bjsim.solve(**reference.counter_options(row)).to_dict()[row["key"]]
        theirs = float(row["value"])
        rows.append(
            [f"`{row['options']}`", f"{theirs:+.8%}", f"{ours:+.8%}", verdict(row["options"], ours - theirs, 1e-9)]
        )
    ours = bjsim.solve(game="pontoon").ev
    met = verdict("pontoon", ours - published.PONTOON, 0.00015)
    rows.append(["`--game pontoon`", f"{published.PONTOON:+.3%}", f"{ours:+.4%}", met])
    table("Known cards, errors and Pontoon", ["Options", "Reference EV", "bjsim", "Met"], rows)


def insurance() -> None:
    rows = []
    for row in reference.rows("insurance"):
        options = reference.counter_options(row) | {"estimator": "expected"}
        gains = [
            bjsim.simulate("2d", hands=4e6, seed=seed, **options).ev
            - bjsim.simulate("2d,noins", hands=4e6, seed=seed, **options).ev
            for seed in range(1, 11)
        ]
        ours = statistics.fmean(gains)
        error = statistics.stdev(gains) / math.sqrt(len(gains))
        theirs = float(row["gain"])
        their_error = float(row["gain_se"])
        met = verdict(row["options"], ours - theirs, 4 * math.hypot(error, their_error))
        rows.append([f"`{row['options']}`", f"{theirs:.6f} ± {their_error:.6f}", f"{ours:.6f} ± {error:.6f}", met])
    table("What insurance gains at two decks", ["Options", "Reference", "bjsim", "Met"], rows)


def seats() -> None:
    rows = []
    for row in reference.rows("seats"):
        options = reference.counter_options(row)
        ours = bjsim.simulate(
            strategy="basic-s17", count="hi-lo", indices="illustrious-18", hands=4e7, seed=1, **options
        )
        theirs = float(row["ev"])
        their_error = float(row["ev_se"])
        met = verdict(row["options"], ours.ev - theirs, 4 * math.hypot(ours.ev_se, their_error))
        rows.append(
            [f"`{row['options']}`", f"{theirs:.5f} ± {their_error:.5f}", f"{ours.ev:.5f} ± {ours.ev_se:.5f}", met]
        )
    table("A counter by seat, face up and down", ["Options", "Reference EV", "bjsim", "Met"], rows)


def return_tables() -> None:
    rounds = 2e8
    chances = {
        rules: bjsim.simulate(rules, "composition", rounds, seed=1).returns.groupby("net")["frequency"].sum()
        for rules in {row["rules"] for row in reference.rows("round_nets")}
    }
    rows = []
    for row in reference.rows("round_nets"):
        net = float(row["net"])
        theirs = float(row["chance"])
        ours = chances[row["rules"]][net]
        met = verdict(f"{row['rules']} {net}", ours - theirs, reference.net_tolerance(net, theirs, rounds))
        rows.append([f"`{row['rules']}`", f"{net:+g}", f"{theirs:.4%}", f"{ours:.4%}", met])
    table("The chance of each net of a round", ["Rules", "Net", "Reference", "bjsim", "Met"], rows)


def perfect_play() -> None:
    found = bjsim.compare(published.PERFECT_GAME, ["basic", "perfect"], 2e6, seed=1).summary.loc["perfect"]
    gain = found["difference"]
    error = found["difference_se"]
    met = verdict("perfect", gain - published.PERFECT_GAIN, 4 * error + 0.0002)
    row = [f"{published.PERFECT_GAIN:.3%}", f"{gain:.3%} ± {error:.3%}", met]
    table("What perfect play gains over basic", ["Published", "bjsim", "Met"], [row])


PARTS = {
    "The solver": exact_figures,
    "House edges": house_edges,
    "Return tables": return_tables,
    "Rarer rules and variants": variants,
    "Known cards, errors and Pontoon": known_cards_and_errors,
    "The other games": other_games,
    "Side bets": side_bets,
    "Perfect play": perfect_play,
    "Hi-Lo, variances and correlations": counting,
    "Spots, back-counting, cover and indices": moving_counters,
    "Insurance": insurance,
    "Seats": seats,
}


def main() -> None:
    warnings.simplefilter("ignore", bjsim.InputWarning)  # the references deal the Illustrious 18 in any game
    summary = []
    for name, part in PARTS.items():
        first = len(checked)
        part()
        shares = [share for _, share in checked[first:]]
        summary.append([name, len(shares), f"{max(shares):.0%}"])
    table("In all", ["Group", "Checks", "Most of a tolerance used"], summary)
    if missed := [name for name, share in checked if share > 1]:
        raise SystemExit(f"Missed: {', '.join(missed)}")


if __name__ == "__main__":
    main()
