"""Resplitting, as a signed sum over how many more cards of the pair are out of the shoe."""

from collections import Counter
from math import comb
from typing import NamedTuple

Terms = dict[int, int]


class SplitTerms(NamedTuple):
    """`terms[k]` weighs the chance of a hand together with k more of the paired value."""

    unpaired: Terms  # for a hand whose second card is another value
    paired: Terms  # for one whose second card is the paired value, when it may not be split again


def split_terms(most_hands: int) -> tuple[SplitTerms, SplitTerms]:
    """For the first hand, and summed over the new ones, when a pair is split again whenever it may be.

    Deal all the second cards first; the order changes no chance. Seen from one hand, the others then
    hold known numbers of paired and of other cards, and "other" is "any card" minus "paired". So beside
    one other hand that is known to have drawn no 8, an 8,3 has the chance of 8,3,8 less that of 8,3,8,8.
    """
    first, new = ((Counter[int](), Counter[int]()) for _ in range(2))

    def add(terms: Counter[int], hands: int, known_unpaired: int, times: int) -> None:
        for extra in range(known_unpaired + 1):
            terms[hands - 1 + extra] += times * (-1) ** extra * comb(known_unpaired, extra)

    def deal(hands: int, unpaired: int) -> None:
        """The first `unpaired` hands have drawn another value."""
        if unpaired < hands < most_hands:
            deal(hands + 1, unpaired)
            deal(hands, unpaired + 1)
            return
        for place in range(hands):
            terms = new if place else first
            if place < unpaired:
                add(terms[0], hands, unpaired - 1, 1)
            else:  # the limit was reached first, so its card may be anything
                add(terms[0], hands, unpaired, 1)
                add(terms[1], hands, unpaired, 1)

    deal(2, 0)
    return SplitTerms(*map(_nonzero, first)), SplitTerms(*map(_nonzero, new))


def summed(first: Terms, second: Terms) -> Terms:
    """The terms of two kinds of hand that play alike."""
    return _nonzero({extra: first.get(extra, 0) + second.get(extra, 0) for extra in first | second})


def _nonzero(terms: Terms) -> Terms:
    return {extra: weight for extra, weight in terms.items() if weight}
