"""The plain values of a table's rules. Games read these; `Rules` adds the checking and the words."""

from dataclasses import dataclass, field
from typing import TypedDict

from bjsim.inputs.numbers import Number


@dataclass(frozen=True, init=False, repr=False)
class Settings:
    """The value of each rule. Beside a field is a word that sets it."""

    game: str
    decks: float  # a whole number, or math.inf
    hit_soft_17: bool  # h17
    natural_pays: float  # 1.5 is 3:2
    peek: bool | str  # False is enhc; or "obo", "ace" (peekace), "exposed"
    double: str  # "any", "none", or hard totals such as "9-11"
    double_after_split: bool  # das
    max_hands: int  # sp4; 1 is nosplit
    resplit_aces: bool  # rsa
    hit_split_aces: bool  # hsa
    surrender: str  # "none", "late", "early" or "early-ten"
    insurance: bool
    charlie: int  # the number of cards that wins; 0 for none
    fresh: bool  # a full shoe for every round
    mid_shoe_entry: bool  # False is nm: nobody may watch or sit out, and then bet
    face_down: bool  # facedown: other players' first two cards are hidden
    deck_size: int  # 48cards
    double_any_cards: bool  # dany
    double_split_aces: bool  # dsa
    redouble: bool
    rescue: bool
    free_bets: bool  # freebets
    push_22: bool  # push22
    ties_lose: bool  # tieslose
    twenty_one_wins: bool  # 21wins
    natural_wins: bool  # bjwins
    suited_natural: bool  # suited2:1
    bonus_21: bool  # bonus21
    hole_card: tuple[tuple[int, ...], ...]  # the groups in which the player reads it; none if it is not read
    variants: tuple[str, ...]  # the game's own words, such as "dealer17"
    penetration: Number | None = field(compare=False)  # as given, so that a share follows the decks
    cut: int | None = field(init=False)  # cards before the cut card; None if every round has a full shoe
    rounds: int | None = field(init=False)  # to a shuffle, if those are counted; then `cut` is the whole shoe


class RuleKeywords(TypedDict, total=False):
    """The keywords of `Rules`. Each takes the value of its field above, or its word."""

    decks: float | str
    hit_soft_17: bool | str
    natural_pays: float | str
    peek: bool | str
    double: str
    double_after_split: bool | str
    max_hands: int | str
    resplit_aces: bool | str
    hit_split_aces: bool | str
    surrender: str
    insurance: bool | str
    charlie: int | str
    fresh: bool | str
    mid_shoe_entry: bool | str
    face_down: bool | str
    deck_size: int | str
    double_any_cards: bool | str
    double_split_aces: bool | str
    redouble: bool | str
    rescue: bool | str
    free_bets: bool | str
    push_22: bool | str
    ties_lose: bool | str
    twenty_one_wins: bool | str
    natural_wins: bool | str
    suited_natural: bool | str
    bonus_21: bool | str
    hole_card: str | tuple[tuple[int, ...], ...] | None
    variants: str | tuple[str, ...]
    penetration: Number | None
