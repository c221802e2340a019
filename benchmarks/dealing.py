"""The engine's speed: throughput, the cost of rules, threads, and the time to a precision."""

import math
import runpy
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import Any

import numba

import bjsim
from benchmarks.measuring import interleave, ratios, run_peer, spread, table
from bjsim.player.decisions import Player
from bjsim.table.table import question_at

MAIN = bjsim.Rules.parse("h17")
COUNTING = {"count": "hi-lo", "indices": "illustrious-18", "ramp": "0:1,1:2,2:4,3:8,4:12"}
PRECISION = 1e-5
Rate = Callable[[], float]  # deals, and returns rounds a second


def ours(rules: bjsim.Rules, hands: float, jobs: int = 1, **options: Any) -> Rate:
    """Through the public API, with every tally on."""
    return lambda: hands / bjsim.simulate(rules, hands=hands, seed=1, jobs=jobs, **options).seconds


@cache
def _load_spike(path: Path) -> Callable[[float], int]:
    spike = runpy.run_path(str(path))
    tables = spike["compile_table"](), spike["pay_table"]()
    return lambda hands: int(spike["simulate"](*tables, 0, round(hands / 43.5 / spike["LANES"])).sum())


def baseline(spike: Path | None, hands: float, threads: int = 1) -> dict[str, Rate]:
    """The spike, a one-game sketch of the engine, if it is at hand."""
    if spike is None:
        return {}

    def rate() -> float:
        deal, began = _load_spike(spike), time.perf_counter()
        with ThreadPoolExecutor(threads) as pool:
            return sum(pool.map(deal, [hands / threads] * threads)) / (time.perf_counter() - began)

    return {"The spike" + f", {threads} threads" * (threads > 1): rate}


def throughput(spike: Path | None, hands: float, repeats: int, title: str = "Throughput") -> None:
    cases = baseline(spike, hands) | {
        "Six decks H17": ours(MAIN, hands),
        "Hi-Lo, Illustrious 18 and a ramp": ours(MAIN, hands, **COUNTING),
        "One deck": ours(bjsim.Rules.parse("h17,1d"), hands),
        "`fresh`": ours(bjsim.Rules.parse("h17,fresh"), hands),
        "Two spots": ours(MAIN, hands / 4, spots=2),
        "Six other players": ours(MAIN, hands / 4, others=6),
        "Six decks, expected-value estimator": ours(MAIN, hands, estimator="expected"),
    }
    rates = interleave(cases, repeats)
    against = [name for name in ("The spike", "Six decks H17") if name in rates]
    rows = [
        [name, spread(own, 1e-6, 1), *(spread(ratios(own, rates[other])) for other in against)]
        for name, own in rates.items()
    ]
    table(
        f"{title}, one thread, {hands:.0e} rounds",
        ["Work", "M rounds/s", *(f"× {name[0].lower()}{name[1:]}" for name in against)],
        rows,
    )


def cards_a_round(rules: bjsim.Rules, rounds: int = 10_000) -> float:
    seat, player, cards = bjsim.Table(rules, 1), Player(rules, bjsim.solve(rules).strategy), 0
    for _ in range(rounds):
        seat.deal()
        while seat.in_round:
            seat.act(player.choose(question_at(seat)))
        cards += seat.cards_used
    return cards / rounds


@numba.njit
def _two_cycles_each(steps: int, bits: int) -> int:
    for _ in range(steps):
        bits ^= bits >> 1
    return bits


def _clock() -> float:
    """Cycles a second, from a chain of shifts and xors of one cycle each."""
    began = time.perf_counter()
    _two_cycles_each(10**8, 12345)
    return 2e8 / (time.perf_counter() - began)


def cost_of_rules(hands: float, repeats: int) -> None:
    words = ("h17", "enhc,es", "12d,rsa,hsa,charlie7,ls", "1d", "fresh", "inf")
    games = {f"`{text}`": bjsim.Rules.parse(text) for text in words}
    games["`1d`, dealt to the last card"] = bjsim.Rules.parse("1d", penetration="100%")
    games |= {
        f"`--game {name}`": bjsim.Rules(game=name) for name in ("classic", "shoe", "chase", "showdown", "twentyone")
    }
    rates = interleave({"clock": _clock} | {name: ours(rules, hands) for name, rules in games.items()}, repeats)
    cards = {name: cards_a_round(rules) for name, rules in games.items()}
    cycles = {name: [cycle / cards[name] for cycle in ratios(rates["clock"], rates[name])] for name in games}
    rows = [
        [name, f"{cards[name]:.2f}", spread(own, 1, 1), spread(ratios(own, cycles["`h17`"]))]
        for name, own in cycles.items()
    ]
    table(
        f"Cost of a card, at {median(rates['clock']) / 1e9:.2f} GHz",
        ["Game", "Cards a round", "Cycles a card", "× `h17`"],
        rows,
    )


def scaling(spike: Path | None, hands: float, repeats: int, threads: int) -> None:
    """The spike's own scaling shows what the machine allows."""
    pairs = [{"bjsim": ours(MAIN, hands), f"bjsim, {threads} threads": ours(MAIN, hands, threads)}]
    pairs += [baseline(spike, hands) | baseline(spike, hands, threads)] * (spike is not None)
    rates = interleave({name: case for pair in pairs for name, case in pair.items()}, repeats)
    rows = [[many, spread(rates[many], 1e-6, 1), spread(ratios(rates[many], rates[one]))] for one, many in pairs]
    table(f"Threads, {hands:.0e} rounds", ["Work", "M rounds/s", "× one thread"], rows)


def time_to_precision(spike: Path | None, repeats: int) -> None:
    """The spike's time is projected from its rate and the plain estimator's variance in the same game."""
    games = {"Six decks H17": MAIN, "One deck": bjsim.Rules.parse("h17,1d"), "`fresh`": bjsim.Rules.parse("h17,fresh")}
    rows = []
    for name, rules in games.items():
        plain = bjsim.simulate(rules, hands=1e7, seed=1)
        run = partial(bjsim.simulate, rules, precision=PRECISION, seed=1, jobs=1)
        passes = interleave({"run": run, **baseline(spike, 1e7)}, repeats if rules.decks > 1 else 2)
        result, variance = passes["run"][0], plain.ev_se**2 * plain.rounds
        seconds = [one.seconds for one in passes["run"]]
        sooner = (
            spread(ratios([variance / PRECISION**2 / rate for rate in passes["The spike"]], seconds), 1, 0)
            if spike
            else "-"
        )
        rows.append(
            [
                name,
                f"{variance / (result.ev_se**2 * result.rounds):,.0f}",
                f"{result.rounds:.1e}",
                spread(seconds),
                sooner,
            ]
        )
    table(
        "To a standard error of 0.001%, one thread",
        ["Game", "× less variance", "Rounds", "Seconds", "× sooner than the spike"],
        rows,
    )


def peers(commands: dict[str, str], hands: float, repeats: int) -> None:
    """Each command deals `{hands}` rounds of the main game on one thread."""
    cases: dict[str, Callable[[], Any]] = {
        name: partial(run_peer, command.replace("{hands}", str(int(hands)))) for name, command in commands.items()
    }
    cases |= {"plain": ours(MAIN, hands), "precise": partial(bjsim.simulate, MAIN, precision=PRECISION, seed=1, jobs=1)}
    passes, rows = interleave(cases, repeats), []
    precise = passes["precise"][0]
    for name in commands:
        rates = [hands / one["seconds"] for one in passes[name]]
        evs = {one["ev"] for one in passes[name]}  # a peer with a fixed seed gives one sample, however often it runs
        sd = passes[name][0].get("sd") or passes[name][0].get("stddev") or precise.sd
        ev, error = sum(evs) / len(evs), sd / math.sqrt(hands * len(evs))
        if abs(ev - precise.ev) > 4 * error:
            raise SystemExit(f"{name} found {ev:+.4%} ± {error:.4%} and bjsim {precise.ev:+.4%}. Is it the same game?")
        sooner = ratios([(sd / PRECISION) ** 2 / rate for rate in rates], [one.seconds for one in passes["precise"]])
        rows.append(
            [
                name,
                f"{-ev:.3%} ± {error:.3%}",
                spread(rates, 1e-6),
                spread(ratios(passes["plain"], rates), 1, 1),
                spread(sooner, 1, 0),
            ]
        )
    header = ["Peer", f"Edge (bjsim: {precise.house_edge:.3%})", "M rounds/s", "bjsim × faster", "× sooner to 0.001%"]
    table(f"Peers, one thread, {hands:.0e} rounds", header, rows)
