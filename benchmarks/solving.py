"""The solver's speed, warm: on shoes that it has never seen, by game, and beside a peer."""

from functools import partial
from typing import Any

import numpy as np

from benchmarks.baseline import Version
from benchmarks.measuring import interleave, ratios, run_peer, spread, table

SHOES = 200
_FULL = np.array([24] * 9 + [96])
_GAMES = {"`spanish21`": "'spanish21'", "`freebet`": "'freebet'", "`double-exposure`": "'double-exposure'"}
_GAMES |= {"`--game pontoon`": "game='pontoon'", "`--hole-card exact`": "hole_card='exact'"}


def _part_dealt(dice: np.random.Generator, most_dealt: int) -> list[int]:
    return (_FULL - dice.multivariate_hypergeometric(_FULL, dice.integers(4, most_dealt))).tolist()


def solving(ours: Version, baseline: Version, peer: str | None, repeats: int) -> None:
    """A peer solves the full shoe of `h17`, and prints its `ev`."""
    dice = np.random.default_rng()  # not seeded, so that no cache has seen these shoes

    def solve(version: Version, game: str) -> dict[str, Any]:
        shoe = _part_dealt(dice, 12)
        return version.evaluate(f"(lambda found: (found.ev, found.strategy))(bjsim.solve({game}, shoe={shoe}))")

    def solve_many(jobs: int | None) -> dict[str, Any]:
        shoes = [_part_dealt(dice, 234) for _ in range(SHOES)]
        return {"wall": ours.evaluate(f"bjsim.solve_shoes('h17', {shoes}, jobs={jobs})")["wall"] / SHOES}

    cases = {"`solve`, `h17`": partial(solve, ours, "'h17'"), baseline.name: partial(solve, baseline, "'h17'")}
    if peer:
        if abs(run_peer(peer)["ev"] - ours.evaluate("bjsim.solve('h17')")["ev"]) > 1e-6:
            raise SystemExit("The solver peer found another EV. Is it six decks, H17, DAS and four hands?")
        cases["The peer"] = lambda: {"wall": run_peer(peer)["seconds"]}
    cases |= {"`solve_shoes`, one thread": partial(solve_many, 1), "`solve_shoes`, all": partial(solve_many, None)}
    cases |= {f"`solve`, {name}": partial(solve, ours, game) for name, game in _GAMES.items()}
    seconds = {name: [one["wall"] for one in own] for name, own in interleave(cases, repeats).items()}
    others = [name for name in (baseline.name, "The peer") if name in cases]
    rows = [
        [name, spread(own, 1000, 1), *(spread(ratios(seconds[other], own), 1, 1) for other in others)]
        for name, own in seconds.items()
    ]
    table("One shoe never seen, warm", ["Work", "Milliseconds", *(f"× sooner than {name}" for name in others)], rows)
