"""`deal`: the very rounds of a seeded run."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, Unpack, overload

import numpy as np

from bjsim.display.page import Grid, Page
from bjsim.engine.compiler.walk import DEALERS_CARD, OWN_CARD
from bjsim.engine.kernel.memory import LANES, LOG_BET_STATE, LOG_END, LOG_NET, LOG_OWN_BET, LOG_SIDES, Array
from bjsim.engine.runner.batch import Batch
from bjsim.engine.table_setup import TableSetup
from bjsim.errors import InputError
from bjsim.inputs.files import PathLike
from bjsim.inputs.numbers import Number, seed_or_random
from bjsim.options.keywords import DealKeywords
from bjsim.options.options import Options
from bjsim.options.player import read_player
from bjsim.options.public import public
from bjsim.options.solving import set_up
from bjsim.options.work import read_work
from bjsim.rulebook.cards import PACK, spelt
from bjsim.rulebook.rules import RulesLike, describe, full_shoe, game_of
from bjsim.solver.strategies import StrategyLike
from bjsim.storage.rounds import Piece, as_words, check_rounds_file, write_rounds

if TYPE_CHECKING:
    import pandas as pd

MOST_DEALT = 10**8
_USUAL_HANDS = 10_000
_CARDS_A_PIECE = 400_000
_SHOWN_ROUNDS = 20


@overload
def deal(
    rules: RulesLike = "",
    strategy: StrategyLike | None = None,
    hands: Number | None = None,
    seed: Number | None = None,
    *,
    out: None = None,
    **keywords: Unpack[DealKeywords],
) -> "pd.DataFrame": ...


@overload
def deal(
    rules: RulesLike = "",
    strategy: StrategyLike | None = None,
    hands: Number | None = None,
    seed: Number | None = None,
    *,
    out: PathLike,
    **keywords: Unpack[DealKeywords],
) -> None: ...


@public
def deal(
    rules: RulesLike = "",
    strategy: StrategyLike | None = None,
    hands: Number | None = None,
    seed: Number | None = None,
    *,
    out: PathLike | None = None,
    **keywords: Unpack[DealKeywords],
) -> "pd.DataFrame | None":
    """Return the rounds that `simulate` plays with a seed, one row each. The mean of `net` is its `plain_ev`.

    `cards` has the whole round in the order dealt, which with `actions` is what `replay` takes. `attrs["seed"]` has
    the seed. Suits are in small letters here, as in `Ah`; a card's `suit` is a capital.

    Args:
        hands: How many rounds, up to 1e8. The default is 1e4.
        out: A `.csv` or `.parquet` file to write a piece at a time. Then nothing is returned.
    """
    if out is not None:
        check_rounds_file(out)
    rounds = read_rounds(Options.of(keywords, rules=rules, strategy=strategy, hands=hands, seed=seed))
    if out is not None:
        write_rounds(rounds.pieces(), out)
        return None
    import pandas as pd

    frame = pd.concat([pd.DataFrame(piece) for piece in rounds.pieces()], ignore_index=True)
    frame.attrs["seed"] = rounds.seed
    return frame


class Rounds(NamedTuple):
    """A number of rounds of one seed, ready to be dealt."""

    setup: TableSetup
    seed: int
    wanted: int

    def pieces(self) -> Iterator[Piece]:
        """Deal them a piece at a time, as the pieces are asked for."""
        return _pieces(*self)

    def first_page(self) -> Page:
        """Return as many of them as fit on a screen."""
        player = self.setup.player
        piece = next(self.pieces())
        names = ["shoe", "round"]
        if player.count:
            names.append("true_count")
        if self.setup.bets_vary:
            names.append("bet")
        names += ["player_cards", "dealer_cards", "actions"]
        words = len(names)
        names += ["net", "side_net"] if player.side_bet else ["net"]
        rows = [list(row) for row in zip(*(as_words(piece[name][:_SHOWN_ROUNDS]) for name in names), strict=True)]
        grid = Grid([name.removesuffix("_cards").replace("_", " ").capitalize() for name in names], rows, words)
        notes = []
        if len(piece["net"]) > _SHOWN_ROUNDS:
            notes.append(f"These are the first {_SHOWN_ROUNDS}. `out=` writes every round and column to a file.")
        return Page(describe(self.setup.rules), f"{player.words()}; seed {self.seed}", [], [grid], notes)


def read_rounds(options: Options) -> Rounds:
    """Return the rounds that some options ask for, or refuse them."""
    player = read_player(options)
    work = read_work(options)
    wanted = work.hands or _USUAL_HANDS
    if wanted > MOST_DEALT:
        raise InputError(
            f"{wanted:,} rounds are past the limit of 1e8 here. For their figures alone, use `simulate()`."
        )
    return Rounds(replace(set_up(options.rules, player), logs_cards=True), seed_or_random(work.seed), wanted)


def _pieces(setup: TableSetup, seed: int, wanted: int) -> Iterator[Piece]:
    cards_a_shoe = setup.usual_cut or 400 * (setup.player.others + setup.player.spots)
    first_shoe = 0
    while wanted:
        shoes = max(min(_CARDS_A_PIECE // cards_a_shoe, wanted // 4) // LANES, 1) * LANES
        piece = _Reading(setup, Batch(setup, seed, first_shoe, shoes, logged=True).deal(), wanted).piece(first_shoe)
        wanted -= len(piece["net"])
        first_shoe += shoes
        yield piece


class _Reading:
    """A batch's log, as rounds and as cards, each in order."""

    def __init__(self, setup: TableSetup, batch: Batch, wanted: int) -> None:
        self._setup = setup
        self._compiled = batch.compiled
        log = batch.log
        shoe, number = np.nonzero(np.arange(log.rounds.shape[1]) < batch.rounds[:, None])
        self._shoe = shoe[:wanted]
        self._number = number[:wanted]
        self._rounds = log.rounds[self._shoe, self._number]
        ends = self._rounds[:, LOG_END].astype(np.int64)
        self._began = np.where(self._number > 0, np.roll(ends, 1), 0)
        lengths = ends - self._began
        self._first = lengths.cumsum() - lengths  # each round's first card
        self._last = self._first + lengths - 1
        offsets = self._shoe * log.faces.shape[1] + self._began - self._first  # from a card's number to its place
        places = np.repeat(offsets, lengths) + np.arange(lengths.sum())
        self._faces, self._events, self._tags = (one.take(places) for one in (log.faces, log.events, log.tags))
        game = game_of(setup.rules)
        self._pack = PACK if game.by_hand() else game.pack()

    def piece(self, first_shoe: int) -> Piece:
        setup = self._setup
        stories = self._compiled.stories
        bet_states = self._rounds[:, LOG_BET_STATE].astype(int)
        bet, spots, side_bet = np.array([(one.bet, one.spots, one.side_bet) for one in setup.betting.bet_states])[
            bet_states
        ].T
        bet = bet * self._rounds[:, LOG_OWN_BET]
        owners = np.zeros(len(self._compiled.program.events), "S1")
        moves = [""] * len(self._compiled.program.events)
        for event, story in stories.items():
            owners[event] = story[0]
            moves[event] = "".join(f"{letter} " for letter in story[1:])
        names = _as_bytes([f"{spelt(card)} " for card in self._pack])[self._faces]
        owner = owners[self._events]
        dealers = owner == DEALERS_CARD.encode()
        first_of_dealers = np.flatnonzero(dealers)[np.searchsorted(np.flatnonzero(dealers), self._first)]
        piece: Piece = {
            "shoe": first_shoe + self._shoe + 1,
            "round": self._number + 1,
            "cards_dealt": self._began if setup.rules.cut else 0 * self._began,
            **self._counts(),
            "bet": bet,
            "spots": spots.astype(np.int64),
            "upcard": np.array([card.face for card in self._pack], object)[self._faces[first_of_dealers]].tolist(),
            "player_cards": self._joined(names * (owner == OWN_CARD.encode())[:, None]),
            "dealer_cards": self._joined(names * dealers[:, None]),
            "cards": self._joined(names),
            "actions": self._joined(_as_bytes(moves)[self._events]),
            "net": bet * self._rounds[:, LOG_NET] / self._compiled.program.unit + 0.0,
        }
        if setup.player.side_bet:
            piece |= {"side_bet": side_bet, "side_net": side_bet * self._rounds[:, LOG_SIDES] + 0.0}
        return piece

    def _counts(self) -> dict[str, Array]:
        """Return the counts before each round, as the player believes them. Without a count they are missing."""
        counter = self._setup.counter
        shoe = full_shoe(self._setup.rules)
        if counter is None:
            return dict.fromkeys(("running_count", "true_count"), np.full(len(self._first), np.nan))
        values = np.array([card.value for card in self._pack])[self._faces]

        def so_far(by_card: Array) -> Array:
            sums = np.concatenate([[0], by_card.cumsum()])
            seen: Array = sums[self._first] - sums[self._first - self._began]
            return seen

        running = counter.start + so_far(self._tags.astype(np.int64))
        unseen = sum(shoe) - self._began
        finer, per_ace, per_card = counter.ace_weights
        adjusted = finer * running + per_ace * (shoe[0] - so_far(values == 1)) + per_card * unseen
        return {"running_count": running / counter.scale, "true_count": counter.reading(adjusted, unseen, finer)}

    def _joined(self, words: Array) -> list[str]:
        """Return each round's words, from bytes by [card, byte] with zeros for padding."""
        ended = np.zeros((len(words), words.shape[1] + 1), np.uint8)
        ended[:, :-1] = words
        ended[self._last, -1] = ord("\n")
        return ended.tobytes().translate(None, b"\0").replace(b" \n", b"\n").decode().split("\n")[:-1]


def _as_bytes(words: list[str]) -> Array:
    """Return some words as [word, byte], padded with zeros."""
    return np.array(words, "S").view(np.uint8).reshape(len(words), -1)
