"""A chunk is a range of shoes. Its figures depend on the job alone, never on who deals it or when."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from bjsim.engine.jit import source_digest
from bjsim.engine.kernel import deal_shoes
from bjsim.engine.memory import LANES, SHOE_ROUNDS, SHORTEST_ROUND, Array, Tally
from bjsim.engine.setup import FRESH_ROUNDS, Seating, compile_seating, key_for
from bjsim.errors import InputError

_FEWEST_SHOES, _MOST_SHOES = 1024, 1 << 17  # multiples of LANES
_MOST_CARDS = 1 << 25  # about a tenth of a second, so that Ctrl-C is prompt
_SHARES = 4  # a chunk costs about a millisecond of Python, so a short run has only this many
_NO_LOG = np.zeros((0, 0, 2), np.int16)


@dataclass(frozen=True)
class Job:
    """Seatings to be played on the same shoes. The first one's rounds say where to stop."""

    seatings: tuple[Seating, ...]
    seed: int
    hands: int = 0  # about how many will be dealt, if that is known: it sets the size of the chunks
    whole_shoes: bool = False

    def chunk_size(self, first_shoe: int) -> int:
        """A run of unknown length has chunks that grow by a sixth, so that it overshoots little."""
        wanted = self._even_size if self.hands else first_shoe // 6
        return max(min(wanted, self._most_shoes) // LANES * LANES, _FEWEST_SHOES)

    @cached_property
    def _most_shoes(self) -> int:
        seating = self.seatings[0]
        cards = seating.rules.cut or FRESH_ROUNDS * SHORTEST_ROUND * (1 + seating.others + seating.spots)  # about
        return min(_MOST_SHOES, _MOST_CARDS // cards // len(self.seatings))

    @cached_property
    def _even_size(self) -> int:
        """Equal chunks that stop just short of the end: the last must wait for all the others."""
        shoes = int(0.995 * self.hands / rounds_a_shoe(self.seatings[0]))
        chunks = _SHARES * (shoes // (_SHARES * self._most_shoes) + 1)
        return shoes // chunks + 1

    def columns(self, seating: int) -> range:
        """A seating's rows in the moments: rounds, flat score and, if it counts, score at its bets."""
        widths = [3 if one.counter else 2 for one in self.seatings]
        return range(1 + sum(widths[:seating]), 1 + sum(widths[: seating + 1]))


class Chunk(NamedTuple):
    """`moments[piece, i, j]` sums the products of the per-shoe totals i and j; total 0 is always 1."""

    tallies: list[Tally]
    ends: list[int]  # the number of shoes dealt by the end of each piece
    moments: Array

    @property
    def rounds(self) -> int:
        return int(self.moments[:, 0, 1].sum())


@cache
def milestones() -> Array:
    """Numbers of shoes at which a run's progress is kept for its chart: evenly spread on a log scale."""
    marks = [2]
    while marks[-1] < 10**16:
        marks.append(marks[-1] + marks[-1] // 10 + 1)
    return np.array(marks)


class Dealer:
    """Deals one seating's shoes into one tally."""

    def __init__(self, seating: Seating, seed: int, first_shoe: int, shoes: int, *, logged: bool = False) -> None:
        compiled = compile_seating(seating)
        self._tables, self.lanes = compiled[:3], compiled.lanes
        self._seating, self._key, self._first_shoe = seating, key_for(seed), first_shoe
        self.tally = Tally.empty(len(seating.counts))
        self.totals = np.zeros((3 if seating.counter else 2, shoes))
        self.log = np.zeros((shoes, seating.most_rounds, 2), np.int16) if logged else _NO_LOG

    def deal(self, done: int, shoes: int, quotas: Array | None = None) -> None:
        """Play the next shoes after `done`; with `quotas`, only so many rounds of each."""
        limits = np.full(LANES, self._seating.most_rounds, np.uint16) if quotas is None else quotas.astype(np.uint16)
        first = self._first_shoe + done
        deal_shoes(*self._tables, self.lanes, self.tally, self._key, first, limits, self.totals, done, shoes, self.log)


@lru_cache(maxsize=32)
def rounds_a_shoe(seating: Seating) -> float:
    """About how many, by a pilot that is the same for every seed."""
    return float(_rehearse(seating, 0, 0).mean())


def warm_up(job: Job) -> None:
    """Compile the tables and the kernel, so that neither is timed or done twice by threads."""
    for seating in job.seatings:
        compile_seating(seating)
    rounds_a_shoe(job.seatings[0])


def deal_chunk(job: Job, first_shoe: int, wanted: int | None, engine: int) -> Chunk:
    """Deal the chunk that starts at `first_shoe`, stopping after `wanted` rounds of the first seating."""
    if engine != source_digest():
        raise InputError("A worker has another version of bjsim than this machine. Install the same on all.")
    size, most_rounds = job.chunk_size(first_shoe), job.seatings[0].most_rounds
    dealers = [Dealer(seating, job.seed, first_shoe, size) for seating in job.seatings]
    rounds, done = dealers[0].totals[SHOE_ROUNDS], 0
    while done < size and (left := size * most_rounds if wanted is None else wanted - int(rounds[:done].sum())) > 0:
        shoes, quotas = (min(size - done, size if wanted is None else left // most_rounds // LANES * LANES), None)
        if not shoes:
            shoes, quotas = LANES, _quotas(job, first_shoe + done, left)
        for dealer in dealers:
            dealer.deal(done, shoes, quotas)
        done += shoes
    played = int(np.count_nonzero(rounds))
    marks = milestones()
    ends = [*marks[(marks > first_shoe) & (marks < first_shoe + played)].tolist(), first_shoe + played]
    starts = np.array([first_shoe, *ends[:-1]]) - first_shoe
    totals = [row[:played] for dealer in dealers for row in dealer.totals]
    return Chunk([dealer.tally for dealer in dealers], ends, _moments(totals, starts))


def _rehearse(seating: Seating, seed: int, first_shoe: int) -> Array:
    """How many rounds each of the next LANES shoes has."""
    dealer = Dealer(seating, seed, first_shoe, LANES)
    dealer.deal(0, LANES)
    rounds: Array = dealer.totals[SHOE_ROUNDS]
    return rounds


def _quotas(job: Job, first_shoe: int, wanted: int) -> Array:
    """How many rounds of each of the next shoes are among the next `wanted`."""
    seating = job.seatings[0]
    rounds = _rehearse(seating, job.seed, first_shoe)
    quotas: Array = (wanted - (rounds.cumsum() - rounds)).clip(0, seating.most_rounds)
    return seating.most_rounds * (quotas > 0) if job.whole_shoes else quotas


def _moments(totals: list[Array], starts: Array) -> Array:
    """Not a matrix product: BLAS adds in an order that depends on the CPU."""
    moments = np.empty((len(starts), len(totals) + 1, len(totals) + 1))
    moments[:, 0, 0] = np.diff(starts, append=len(totals[0]))
    for i, total in enumerate(totals, 1):
        moments[:, 0, i] = moments[:, i, 0] = np.add.reduceat(total, starts)
        for j, other in enumerate(totals[:i], 1):
            moments[:, i, j] = moments[:, j, i] = np.add.reduceat(total * other, starts)
    return moments
