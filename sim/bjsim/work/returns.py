"""The return table: each named outcome of a round, with its chance and what it gives back."""

from collections.abc import Iterable

import numpy as np

from bjsim.answers.figures import ReturnRow
from bjsim.engine.kernel.memory import FINISH_SPOTS, Array
from bjsim.rulebook.events import Finish

# An outcome's name, the net of one bet on it, its rounds, and the sum of their bets.
Outcome = tuple[str, float, int, float]

# The names of the usual results. Any other is named by its kind and its net.
_NAMES = {
    (Finish.STOOD, 1): "Win",
    (Finish.STOOD, 0): "Push",
    (Finish.STOOD, -1): "Loss",
    (Finish.NATURAL, 0): "Natural, pushed",
    (Finish.NATURAL, -1): "Natural, lost",
    (Finish.BUST, -1): "Bust",
    (Finish.DOUBLED, 2): "Doubled win",
    (Finish.DOUBLED, 0): "Doubled push",
    (Finish.DOUBLED, -2): "Doubled loss",
    (Finish.SURRENDERED, -0.5): "Surrender",
    (Finish.RESCUED, -1): "Rescue",
}
_KINDS = {
    Finish.NATURAL: "Natural",
    Finish.BUST: "Bust",
    Finish.DOUBLED: "Doubled",
    Finish.SURRENDERED: "Surrender",
    Finish.RESCUED: "Rescue",
    Finish.INSURED: "Insured",
    Finish.SPLIT: "Split",
}
_ORDER = (Finish.NATURAL, *(finish for finish in Finish if finish is not Finish.NATURAL))


def outcomes_of_one_spot(by_finish: Array, nets: Array) -> list[Outcome]:
    """Return the outcomes in a `Tally.by_finish`, whose places stand for some nets: by kind, and then best first."""
    outcomes = []
    for finish in _ORDER:
        places = np.flatnonzero(by_finish[finish, :, FINISH_SPOTS])[::-1]
        for place in places:
            rounds, bets = by_finish[finish, place].tolist()
            net = float(nets[place])
            is_usual_natural = finish is Finish.NATURAL and net > 0 and place == places[nets[places] > 0][-1]
            outcomes.append(("Natural" if is_usual_natural else _name(finish, net), net, round(rounds), bets))
    return outcomes


def outcomes_of_several_spots(bets_and_nets: Iterable[tuple[float, float, int]]) -> list[Outcome]:
    """Return an outcome for each net of the spots together, from how often each bet and net came up."""
    sums: dict[float, tuple[int, float]] = {}
    for bet, net, rounds in bets_and_nets:
        if bet:
            rounds_so_far, bets_so_far = sums.get(net, (0, 0.0))
            sums[net] = rounds_so_far + rounds, bets_so_far + bet * rounds
    return [(f"All spots, {_net_in_words(net)}", net, *sums[net]) for net in sorted(sums, reverse=True)]


def return_rows(outcomes: list[Outcome], all_rounds: int) -> list[ReturnRow]:
    """Return the table for some outcomes, with a last row for any rounds that had no bet."""
    if unplayed := all_rounds - sum(rounds for _, _, rounds, _ in outcomes):
        outcomes = [*outcomes, ("No bet", 0.0, unplayed, 0.0)]
    return [
        ReturnRow(outcome=name, net=net * (bets / rounds), rounds=rounds, frequency=rounds / all_rounds)
        for name, net, rounds, bets in outcomes
    ]


def _name(finish: Finish, net: float) -> str:
    if (finish, net) in _NAMES:
        return _NAMES[finish, net]
    kind = _KINDS.get(finish, "Win" if net > 0 else "Loss")
    return f"{kind}, {_net_in_words(net)}"


def _net_in_words(net: float) -> str:
    return f"net {net:+g}" if net else "net 0"
