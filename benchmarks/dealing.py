"""The engine's speed: against the baseline, by game, by thread, to a precision, and beside peers."""

import math
from functools import partial
from typing import Any

import bjsim
from benchmarks.baseline import Version
from benchmarks.measuring import interleave, ratios, run_peer, spread, table

COUNTING = {"count": "hi-lo", "indices": "illustrious-18", "ramp": "0:1,1:2,2:4,3:8,4:12"}
PRECISION = 1e-5


def _rates(passes: list[dict[str, Any]]) -> list[float]:
    return [one["rounds"] / one["seconds"] for one in passes]


def _seconds_to_precision(passes: list[dict[str, Any]]) -> list[float]:
    return [one["seconds"] * (one["ev_se"] / PRECISION) ** 2 for one in passes]


def against_baseline(ours: Version, baseline: Version, hands: float, repeats: int) -> None:
    work = {
        "Six decks H17": ("h17", hands, None, {}),
        "Hi-Lo, Illustrious 18 and a ramp": ("", hands, 260, COUNTING),
        "Two spots": ("h17", hands / 2, None, {"spots": 2}),
        "Six decks H17, to a given error": ("h17", hands / 2, None, {"estimator": "expected"}),
        "Hi-Lo, Illustrious 18 and a ramp, to a given error": (
            "",
            hands / 2,
            260,
            COUNTING | {"estimator": "expected"},
        ),
    }
    rows = []
    for name, (words, size, cut, options) in work.items():
        passes = interleave(
            {side.name: side.dealing(words, size, cut, **options) for side in (ours, baseline)}, repeats
        )
        new, old = passes[ours.name], passes[baseline.name]
        sooner = ratios(_seconds_to_precision(old), _seconds_to_precision(new))
        deviations = [f"{one[0]['ev_se'] * math.sqrt(one[0]['rounds']):.3f}" for one in (new, old)]
        rows.append(
            [name, spread(_rates(new), 1e-6, 1), spread(_rates(old), 1e-6, 1), " / ".join(deviations), spread(sooner)]
        )
    header = ["Work", "M rounds/s", baseline.name, "Error × √rounds, now / then", "× sooner"]
    table(f"Dealing, one thread, against {baseline.name}", header, rows)


def cost_of_games(ours: Version, hands: float, repeats: int) -> None:
    games: dict[str, tuple[str, dict[str, Any]]] = {
        f"`{words}`": (words, {}) for words in ("s17", "1d", "fresh", "inf", "spanish21", "freebet", "double-exposure")
    }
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


def solving(ours: Version, baseline: Version, peer: str | None, repeats: int) -> None:
    """A peer solves the same game and prints its `ev`."""
    cases = {"`h17`": ours.call("solve", "h17"), f"`h17`, {baseline.name}": baseline.call("solve", "h17")}
    cases |= {"`h17`, the peer": partial(run_peer, peer)} if peer else {}
    cases |= {f"`{words}`": ours.call("solve", words) for words in ("spanish21", "freebet", "double-exposure")}
    passes = interleave(cases, repeats)
    if peer and abs(passes["`h17`, the peer"][0]["ev"] - passes["`h17`"][0]["ev"]) > 1e-6:
        raise SystemExit("The solver peer found another EV. Is it six decks, H17, DAS and four hands?")
    seconds = {name: [one["seconds"] for one in own] for name, own in passes.items()}
    rows = [
        [name, f"{passes[name][0]['ev']:.10f}", spread(own, 1, 3), spread(ratios(own, seconds["`h17`"]))]
        for name, own in seconds.items()
    ]
    table("One warm solve", ["Game", "EV", "Seconds", "× the first row"], rows)


def peers(ours: Version, commands: dict[str, str], hands: float, repeats: int, *, counting: bool = False) -> None:
    """Each command deals `{hands}` rounds of `6d,h17,das` on one thread; with `counting`, by Hi-Lo with the ramp."""
    options = {"count": "hi-lo", "ramp": COUNTING["ramp"]} if counting else {}
    cases = {name: partial(run_peer, command.replace("{hands}", str(int(hands)))) for name, command in commands.items()}
    cases |= {name: ours.dealing("h17", hands, estimator=name, **options) for name in ("plain", "expected")}
    passes, rows = interleave(cases, repeats), []
    own = passes["expected"][0]
    for name in commands:
        rates = [hands / one["seconds"] for one in passes[name]]
        evs = {one["ev"] for one in passes[name]}  # a peer with a fixed seed gives one sample, however often it runs
        sd = passes[name][0].get("sd") or passes[name][0].get("stddev") or own["sd"]
        ev, error = sum(evs) / len(evs), sd / math.sqrt(hands * len(evs))
        if abs(ev - own["ev"]) > 4 * error and not counting:  # counters round their true counts in different ways
            raise SystemExit(f"{name} found {ev:+.4%} ± {error:.4%} and bjsim {own['ev']:+.4%}. Is it the same game?")
        sooner = ratios([(sd / PRECISION) ** 2 / rate for rate in rates], _seconds_to_precision(passes["expected"]))
        faster = ratios(_rates(passes["plain"]), rates)
        rows.append([name, f"{ev:+.3%} ± {error:.3%}", spread(rates, 1e-6), spread(faster, 1, 1), spread(sooner, 1, 0)])
    header = ["Peer", f"EV (bjsim: {own['ev']:+.3%})", "M rounds/s", "bjsim × faster", "× sooner to a given error"]
    if counting:  # the peer's ramp is its own, so only the rates compare
        header, rows = [header[0], *header[2:4]], [[row[0], *row[2:4]] for row in rows]
    table(f"Peers{', counting' if counting else ''}, one thread, {hands:.0e} rounds", header, rows)
