"""How one simulation reads."""

from typing import Any

from bjsim.answers.phrases import (
    PARTIAL,
    bet_words,
    count_grid,
    count_name,
    describe_play,
    error_note,
    money_facts,
    pay_words,
    quality_fact,
)
from bjsim.answers.saved import rules_from
from bjsim.confidence import decimals, errors_for
from bjsim.display.money import dollars
from bjsim.display.page import Grid, Page, counted, percent, with_error
from bjsim.rulebook.rules import describe

_CUTS_LISTED = 8


def run_page(figures: dict[str, Any], provenance: str) -> Page:
    """The edge first."""
    facts = [] if figures["house_edge"] is None else [("House edge", _edge(figures))]
    facts += [
        ("EV per round", f"{with_error(figures['ev'], figures['ev_se'])}  {error_note(figures)}"),
        ("Deviation", "-" if figures["sd"] is None else f"{figures['sd']:.3f} units per round"),
        *_rate_facts(figures),
    ]
    if figures.get("spot_covariance") is not None:
        facts.append(
            ("Each spot", f"variance {figures['spot_variance']:.3f}, covariance {figures['spot_covariance']:.3f}")
        )
    grids, notes = [], []
    if "by_count" in figures:
        facts += _counting_facts(figures)
        grids.append(
            count_grid(figures["by_count"], count_name(figures), lambda row: bet_words(row, f"{row['bet']:g}"))
        )
    if "side_bets" in figures:
        total = with_error(figures["total_ev"], figures["total_ev_se"])
        facts.append(("With the side bets", f"EV {total}, deviation {figures['total_sd'] or 0:.3f} units per round"))
        grids.insert(0, _side_grid(figures))
    if "unit" in figures:
        facts += money_facts(figures)
        if "side_bets" in figures:
            notes.append("The money has the side bets in. The edge, N0 and SCORE are the main bet's.")
    subtitle = f"{describe_play(figures)}, {counted(figures['rounds'], 'round')}, {provenance}"
    return Page(describe(rules_from(figures)), subtitle, facts, grids, notes + [PARTIAL] * figures["partial"])


def more_grids(figures: dict[str, Any], columns: str) -> dict[str, Grid]:
    """For the report."""
    upcards = [
        [
            one["upcard"],
            f"{one['rounds']:,}",
            with_error(one["ev"], one["ev_se"]),
            percent(one["dealer_bust_rate"]),
            percent(one["player_bust_rate"]),
        ]
        for one in figures["tables"]["by_upcard"]
        if one["rounds"]
    ]
    grids = {f"By {columns.lower()}": Grid([columns, "Rounds", "Flat-bet EV", "Dealer busts", "Player busts"], upcards)}
    if cuts := figures.get("by_penetration"):
        rows = [
            [
                str(one["penetration"]),
                with_error(one["ev"], one["ev_se"]),
                f"{one['sd'] or 0:.3f}",
                f"{one['score']:.1f}" if one["score"] else "-",
            ]
            for one in cuts[:: -max(len(cuts) // 20, 1)][:_CUTS_LISTED]
        ]
        grids["By penetration"] = Grid(["Cut, in cards", "EV per round", "Deviation", "SCORE"], rows, 0)
    for bet in figures.get("side_bets", ()):
        lines = [
            [line["line"], pay_words(line["pays"]), f"{line['hits']:,}", percent(line["frequency"], 4)]
            for line in bet["lines"]
        ]
        grids[f"The lines of {bet['name']}"] = Grid(["Line", "Pays", "Hits", "Frequency"], lines)
        if "by_count" in bet:
            grids[f"{bet['name']} by count"] = count_grid(
                bet["by_count"], count_name(figures), lambda row: f"{row['bet']:g}"
            )
    return grids


def _edge(figures: dict[str, Any]) -> str:
    edge = figures["house_edge"]
    if figures["ev_se"] is None:
        return f"{percent(edge)}  (too few rounds to trust)"
    if not figures["ev_se"]:
        return percent(edge, 4)
    error = figures["ev_se"] / figures["mean_bet"]
    reach = errors_for(0.95, figures["shoes"]) * error
    low, middle, high = (percent(edge + side * reach, decimals(error)) for side in (-1, 0, 1))
    return f"{middle}  (95% interval {low} to {high})"


def _rate_facts(figures: dict[str, Any]) -> list[tuple[str, str]]:
    facts = []
    if figures["played_rate"] < 1:
        over = "all rounds, with one sat out as a push" if figures.get("rates_include_unplayed") else "those"
        facts.append(("Rounds played", f"{percent(figures['played_rate'])}; the rates below are over {over}"))
    return [
        *facts,
        ("Win / push / loss", " / ".join(percent(figures[f"{name}_rate"]) for name in ("win", "push", "loss"))),
        ("Naturals", f"{percent(figures['blackjack_rate'])} per round"),
        ("Player busts", f"{percent(figures['player_bust_rate'])} of hands"),
        ("Dealer busts", f"{percent(figures['dealer_bust_rate'])} of hands played out"),
    ]


def _counting_facts(figures: dict[str, Any]) -> list[tuple[str, str]]:
    error, spots = figures["flat_ev_se"], figures.get("mean_spots", figures["spots"])
    flat = with_error(figures["flat_ev"] / spots, error and error / spots)
    ramped = percent(None if figures["house_edge"] is None else -figures["house_edge"], 3, signed=True)
    return [
        (
            "Count's correlations",
            f"betting {figures['betting_correlation']:.2f}, insurance {figures['insurance_correlation']:.2f}",
        ),
        ("Player's edge", f"{ramped} with the ramp, {flat} with flat bets"),
        ("Mean bet", f"{figures['mean_bet']:.3f} units of {dollars(figures['unit'])}"),
        quality_fact(figures),
    ]


def _side_grid(figures: dict[str, Any]) -> Grid:
    header, rows = ["Side bet", "House edge", "Deviation", "Units/100"], []
    for bet in figures["side_bets"]:
        error = bet["ev_se"] and bet["ev_se"] / bet["mean_bet"]
        edge = "-" if bet["house_edge"] is None else with_error(bet["house_edge"], error, signed=False)
        rows.append([bet["name"], edge, f"{bet['sd'] or 0:.2f}", f"{bet['win_per_100']:+.3f}"])
        if "by_count" in bet:
            rows[-1] += [
                percent(bet["played_rate"], 1),
                "none seen" if bet["pays_from"] is None else f"{bet['pays_from']:+d}",
            ]
    return Grid([*header, "Made in", "Pays from"] if "by_count" in figures else header, rows)
