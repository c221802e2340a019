"""The engine's speed: against the baseline, by game, by thread, to a precision, and beside peers."""

import math
from functools import partial
from typing import Any

import bjsim
from benchmarks.baseline import Version
from benchmarks.measuring import interleave, ratios, run_peer, spread, table

COUNTING = {"count": "hi-lo", "indices": "illustrious-18", "ramp": "0:1,1:2,2:4,3:8,4:12"}
HUMAN = {"errors": "2%", "miscount": "2%", "cover": "double-at-most,no-raise-after-loss"}
EXPECTED = {"estimator": "expected"}
PRECISION = 1e-5


def _rates(passes: list[dict[str, Any]]) -> list[float]:
    return [one["rounds"] / one["seconds"] for one in passes]


def _seconds_to_precision(passes: list[dict[str, Any]], error: str = "ev_se") -> list[float]:
    return [one["seconds"] * (one[error] / PRECISION) ** 2 for one in passes]


def against_baseline(ours: Version, baseline: Version, hands: float, repeats: int) -> None:
    work = {
        "Six decks H17": ("h17", hands, None, {}),
        "Hi-Lo, Illustrious 18 and a ramp": ("", hands, 260, COUNTING),
        "The same with three others": ("", hands / 2, 260, COUNTING | {"others": 3}),
        "Two spots": ("h17", hands / 2, None, {"spots": 2}),
        "Six decks H17, to a given error": ("h17", hands / 2, None, EXPECTED),
        "Hi-Lo, Illustrious 18 and a ramp, to a given error": ("", hands / 2, 260, COUNTING | EXPECTED),
        "21+3": ("", hands / 2, None, {"side_bet": "21+3"}),
        "21+3, to a given error of the side bet": ("", hands / 4, None, {"side_bet": "21+3"} | EXPECTED),
    }
    rows = []
    for name, (words, size, cut, options) in work.items():
        cases = {side.name: side.dealing(words, size, cut, **options) for side in (ours, baseline)}
        new, old = interleave(cases, repeats).values()
        error = "side_se" if "side_bet" in options else "ev_se"
        sooner = ratios(_seconds_to_precision(old, error), _seconds_to_precision(new, error))
        deviations = [f"{one[0][error] * math.sqrt(one[0]['rounds']):.3f}" for one in (new, old)]
        rates = [spread(_rates(own), 1e-6, 1) for own in (new, old)]
        rows.append([name, *rates, " / ".join(deviations), spread(sooner)])
    header = ["Work", "M rounds/s", baseline.name, "Error × √rounds, now / then", "× sooner"]
    table(f"Dealing, one thread, against {baseline.name}", header, rows)


def cost_of_being_human(ours: Version, hands: float, repeats: int) -> None:
    ways = {"Flawless": {}} | {f"`--{name} {value}`": {name: value} for name, value in HUMAN.items()}
    ways["All three"] = HUMAN
    passes = interleave({name: ours.dealing("", hands, 260, **COUNTING, **own) for name, own in ways.items()}, repeats)
    rows = [
        [name, spread(_rates(own), 1e-6, 1), spread(ratios(_rates(own), _rates(passes["Flawless"])))]
        for name, own in passes.items()
    ]
    table("A counter who is human, one thread", ["Player", "M rounds/s", "× flawless"], rows)


def cost_of_seats(ours: Version, hands: float, repeats: int) -> None:
    ways = {"Face up, last": ("2d", 4), "Face up, first": ("2d", 1), "Face down, last": ("2d,facedown", 4)}
    ways["Face down, first"] = "2d,facedown", 1
    cases = {
        name: ours.dealing(words, hands, others=3, seat=seat, **COUNTING, **EXPECTED)
        for name, (words, seat) in ways.items()
    }
    rates = {name: _rates(own) for name, own in interleave(cases, repeats).items()}
    rows = [[name, spread(own, 1e-6, 1), spread(ratios(own, rates["Face up, last"]))] for name, own in rates.items()]
    table("A counter with three others at two decks, one thread", ["Seat", "M rounds/s", "× the first row"], rows)


def cost_of_games(ours: Version, hands: float, repeats: int) -> None:
    games: dict[str, tuple[str, dict[str, Any]]] = {
        f"`{words}`": (words, {}) for words in ("s17", "1d", "fresh", "inf", "spanish21", "freebet", "double-exposure")
    }
    games |= {"`--game pontoon`": ("", {"game": "pontoon"}), "`--hole-card exact`": ("", {"hole_card": "exact"})}
    games |= {f"`--side-bet {name}`": ("", {"side_bet": name}) for name in ("21+3", "lucky-ladies", "buster")}
    games |= {f"`--{seats} {n}`": ("", {seats: n}) for seats, n in (("others", 1), ("spots", 2), ("others", 4))}
    passes = interleave(
        {name: ours.dealing(words, hands, **options) for name, (words, options) in games.items()}, repeats
    )
    cards = {
        name: bjsim.deal(words, hands=1e5, seed=1, **options)["cards"].str.count(" ").mean() + 1
        for name, (words, options) in games.items()
    }
    by_card = {name: [rate * cards[name] for rate in _rates(own)] for name, own in passes.items()}
    rows = [
        [name, f"{cards[name]:.2f}", spread(_rates(passes[name]), 1e-6, 1), spread(ratios(own, by_card["`s17`"]))]
        for name, own in by_card.items()
    ]
    table(
        "Other games, one thread", ["Game", "Cards a round", "M rounds/s", "Cards a second, × the default game's"], rows
    )


def scaling(ours: Version, hands: float, repeats: int, threads: int) -> None:
    passes = interleave({str(jobs): ours.dealing("h17", hands, jobs=jobs) for jobs in (1, threads)}, repeats)
    one, many = (_rates(own) for own in passes.values())
    table(
        "Threads",
        ["Threads", "M rounds/s", "× one thread"],
        [[threads, spread(many, 1e-6, 1), spread(ratios(many, one))]],
    )


def peers(ours: Version, commands: dict[str, str], hands: float, repeats: int, *, counting: bool = False) -> None:
    """Each command deals `{hands}` rounds of `6d,h17,das` on one thread; with `counting`, by Hi-Lo with the ramp."""
    options = {"count": "hi-lo", "ramp": COUNTING["ramp"]} if counting else {}
    cases = {name: partial(run_peer, command.replace("{hands}", str(int(hands)))) for name, command in commands.items()}
    cases |= {name: ours.dealing("h17", hands, estimator=name, **options) for name in ("plain", "expected")}
    passes = interleave(cases, repeats)
    rows = []
    own = passes["expected"][0]
    for name in commands:
        rates = [hands / one["seconds"] for one in passes[name]]
        evs = {one["ev"] for one in passes[name]}  # a peer with a fixed seed gives one sample, however often it runs
        sd = passes[name][0].get("sd") or passes[name][0].get("stddev") or own["sd"]
        ev = sum(evs) / len(evs)
        error = sd / math.sqrt(hands * len(evs))
        if abs(ev - own["ev"]) > 4 * error and not counting:  # counters round their true counts in different ways
            raise SystemExit(f"{name} found {ev:+.4%} ± {error:.4%} and bjsim {own['ev']:+.4%}. Is it the same game?")
        sooner = ratios([(sd / PRECISION) ** 2 / rate for rate in rates], _seconds_to_precision(passes["expected"]))
        faster = ratios(_rates(passes["plain"]), rates)
        rows.append([name, f"{ev:+.3%} ± {error:.3%}", spread(rates, 1e-6), spread(faster, 1, 1), spread(sooner, 1, 0)])
    header = ["Peer", f"EV (bjsim: {own['ev']:+.3%})", "M rounds/s", "bjsim × faster", "× sooner to a given error"]
    if counting:  # the peer's ramp is its own, so only the rates compare
        header = [header[0], *header[2:4]]
        rows = [[row[0], *row[2:4]] for row in rows]
    table(f"Peers{', counting' if counting else ''}, one thread, {hands:.0e} rounds", header, rows)
