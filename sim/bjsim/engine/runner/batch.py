"""`Batch`: some shoes of one setup, dealt by the kernel into one tally."""

import hashlib
import threading
from functools import lru_cache

import numpy as np

from bjsim.engine.compiler.compiled import Compiled, compile_setup
from bjsim.engine.kernel.entries import kernel_for
from bjsim.engine.kernel.memory import LANES, SHOE_ROUNDS, SHOE_SIDES, Array, Asking, Lanes, Log
from bjsim.engine.table_setup import FRESH_ROUNDS, TableSetup

_OWN = threading.local()
_NO_QUESTIONS = Asking.for_tables(0, [])


class Batch:
    """Some shoes of one setup. With `logged` every round is kept, and every card too if the setup `logs_cards`."""

    def __init__(
        self,
        setup: TableSetup,
        seed: int,
        first_shoe: int,
        shoes: int,
        *,
        logged: bool = False,
        compiled: Compiled | None = None,
    ) -> None:
        self.compiled = compiled or compile_setup(setup)
        self.setup = setup
        self._key = _key_for(seed)
        self._first_shoe = first_shoe
        self.tally = self.compiled.empty_tally()
        self.totals = np.zeros((SHOE_SIDES + len(setup.player.side_bet), shoes))
        program = self.compiled.program
        steps = program.cut + program.longest if program.cut else FRESH_ROUNDS * program.longest
        self.log = Log.empty(shoes, setup.most_rounds, steps if setup.logs_cards else 0) if logged else Log.empty()

    @property
    def rounds(self) -> Array:
        """The number of rounds that each shoe has played."""
        rounds: Array = self.totals[SHOE_ROUNDS]
        return rounds

    def deal(self, done: int = 0, shoes: int | None = None, quotas: Array | None = None) -> "Batch":
        """Play the next shoes after `done`, or all; with `quotas`, only so many rounds of each."""
        tables = self.compiled[:4]
        limits = np.full(LANES, self.setup.most_rounds, np.uint16) if quotas is None else quotas.astype(np.uint16)
        shoes = len(self.rounds) if shoes is None else shoes
        asks = self.setup.player.policy is not None
        kernel = kernel_for(*tables, self.log, asks)
        rest = (self.tally, self.log, self.totals, self._key, limits, self._first_shoe + done, done, shoes)
        if asks:
            from bjsim.engine.runner.asking import Interview

            interview = Interview(self.setup, self.compiled, done, shoes)
            interview.hold(kernel.bound(*tables, interview.lanes, interview.asking, *rest))
        else:
            kernel(*tables, _lanes_for(self.compiled), _NO_QUESTIONS, *rest)
        return self


def _lanes_for(compiled: Compiled) -> Lanes:
    """Return this thread's working memory. The kernel leaves it ready for the next call with the same tables."""
    if getattr(_OWN, "compiled", None) is not compiled:
        _OWN.compiled = compiled
        _OWN.lanes = Lanes.for_program(compiled.program, compiled.counting)
    lanes: Lanes = _OWN.lanes
    return lanes


@lru_cache(maxsize=1)
def _key_for(seed: int) -> Array:
    """Return a seed's key, which is hashed so that neighbouring seeds have nothing in common."""
    return np.frombuffer(hashlib.sha256(str(seed).encode()).digest(), "<u8")[:2].astype(np.uint64)
