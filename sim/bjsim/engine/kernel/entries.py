"""The kernel's entry points. A plain run compiles only the part that it uses."""

from collections.abc import Callable
from functools import partial

from bjsim.engine.kernel.machine_code import MachineCode
from bjsim.engine.kernel.memory import Counting, Log, Program, Scoring, Sides


def _dealing(scores: bool, reads_rounds: bool, reads_cards: bool, asks: bool = False) -> Callable[..., int]:
    from bjsim.engine.kernel.loop import shoe_dealer

    return shoe_dealer(scores, reads_rounds, reads_cards, asks)


def _walking() -> Callable[..., int]:
    from bjsim.engine.kernel.bankrolls import walk_bankrolls

    return walk_bankrolls


def _stepping() -> Callable[..., int]:
    from bjsim.engine.kernel.episodes import step_tables

    return step_tables


_PLAIN = MachineCode("plain dealing", partial(_dealing, False, False, False))
_SCORED = MachineCode("dealing with the estimator", partial(_dealing, True, False, False))
_BY_ROUND = MachineCode("dealing by rounds", partial(_dealing, True, True, False))
_BY_CARD = MachineCode("dealing by cards", partial(_dealing, True, True, True))
_ASKING = MachineCode("asking by rounds", partial(_dealing, True, True, False, asks=True))
_ASKING_BY_CARD = MachineCode("asking by cards", partial(_dealing, True, True, True, asks=True))
walk_bankrolls = MachineCode("walking bankrolls", _walking)
step_tables = MachineCode("stepping tables", _stepping)


def kernel_for(
    program: Program, counting: Counting, scoring: Scoring, sides: Sides, log: Log, asks: bool
) -> MachineCode:
    """Return the smallest kernel that can deal these."""
    reads_cards = len(program.bonuses) or len(sides.pays) or len(log.rounds)
    if asks:
        return _ASKING_BY_CARD if reads_cards else _ASKING
    if reads_cards:
        return _BY_CARD
    if counting.on or program.several_spots or len(program.by_chance):
        return _BY_ROUND
    return _SCORED if scoring.on else _PLAIN
