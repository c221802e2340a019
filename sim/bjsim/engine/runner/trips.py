"""Deals a block of trips."""

import numpy as np

from bjsim.engine.kernel.entries import walk_bankrolls
from bjsim.engine.kernel.memory import Array
from bjsim.engine.kernel.trips import BANKROLL, ENDED, PEAK, TROUGH, Terms
from bjsim.engine.runner.batch import Batch
from bjsim.engine.table_setup import TableSetup

_SHOES = 512
_SHOES_A_BLOCK = 1 << 36


def deal_trips(setup: TableSetup, seed: int, terms: Terms, block: int, trips: int) -> tuple[Array, Array]:
    """Return each trip's record and samples. A trip starts on a new shoe, and a block has shoes of its own."""
    records = np.zeros((trips, ENDED + 1))
    records[:, [BANKROLL, PEAK, TROUGH]] = terms.bankroll
    samples = np.full((trips, len(terms.marks)), terms.bankroll)
    trip = 0
    first_shoe = (block + 1) * _SHOES_A_BLOCK
    while trip < trips:
        batch = Batch(setup, seed, first_shoe, _SHOES, logged=True).deal()
        trip = walk_bankrolls(
            terms, batch.compiled.program.unit, batch.log.rounds, batch.rounds, records, samples, trip
        )
        first_shoe += _SHOES
    return records, samples
