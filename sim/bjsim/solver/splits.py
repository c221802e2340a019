"""Resplitting, as a signed sum over how many more cards of the pair are out of the shoe."""

from collections import defaultdict
from functools import lru_cache
from math import comb
from typing import NamedTuple

Terms = dict[int, float]
UNPAIRED, PAIRED, DECLINED = range(3)


class SplitTerms(NamedTuple):
    """The terms of a split's hands. `terms[k]` weighs the chance of a hand together with k more of the paired value."""

    unpaired: Terms  # for a hand whose second card is another value
    paired: Terms  # for one whose second card is the paired value, when it may not be split again
    declined: Terms  # for one that may be and is not; the chance of that choice is left to the hand's own plays


@lru_cache(maxsize=256)
def split_terms(most_hands: int, again: float = 1) -> tuple[SplitTerms, SplitTerms]:
    """Return the terms of the first hand, and of the new ones summed, for a player who splits `again` with that chance.

    Deal all the second cards first; the order changes no chance. Seen from one hand, the others then
    hold known numbers of paired and of other cards, and "other" is "any card" minus "paired". So beside
    one other hand that is known to have drawn no 8, an 8,3 has the chance of 8,3,8 less that of 8,3,8,8.
    """
    first, new = ([defaultdict[int, float](float) for _ in SplitTerms._fields] for _ in range(2))

    def add(terms: Terms, hands: int, others: tuple[int, ...]) -> None:
        unpaired = others.count(UNPAIRED)
        declined = others.count(DECLINED)
        chance = again ** (hands - 2) * (1 - again) ** declined
        for extra in range(unpaired + 1):
            terms[hands - 1 + declined + extra] += chance * (-1) ** extra * comb(unpaired, extra)

    def deal(hands: int, seconds: tuple[int, ...]) -> None:
        """Deal the remaining second cards in every way, where `seconds` say what the first so many hands have drawn."""
        if len(seconds) < hands < most_hands:
            deal(hands + 1, seconds)
            deal(hands, (*seconds, UNPAIRED))
            deal(hands, (*seconds, DECLINED))
            return
        for place in range(hands):
            # Where the limit was reached first, a hand's card may be anything.
            for kind in seconds[place : place + 1] or (UNPAIRED, PAIRED):
                add((new if place else first)[kind], hands, seconds[:place] + seconds[place + 1 :])

    deal(2, ())
    return SplitTerms(*map(summed, first)), SplitTerms(*map(summed, new))


def summed(*parts: Terms) -> Terms:
    """Return the terms of some kinds of hand that play alike."""
    extras = dict.fromkeys(extra for terms in parts for extra in terms)
    return {extra: weight for extra in extras if (weight := sum(terms.get(extra, 0) for terms in parts))}
