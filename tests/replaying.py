"""Shoes dealt by the kernel, replayed through Table with their real faces and suits."""

from collections import Counter as Sums
from dataclasses import replace

import numpy as np

from bjsim import Table
from bjsim.engine.kernel import memory
from bjsim.engine.kernel.memory import LANES
from bjsim.engine.runner.batch import Batch
from bjsim.player.decisions import ChartPlayer
from bjsim.rulebook.cards import PACK, Card
from bjsim.rulebook.rules import full_shoe, game_of
from bjsim.table.shoe import Shoe
from bjsim.table.table import own_seats, question_at
from tests.examples import table_for


class Dealt(Card):
    """A card that knows its `step` in the shoe."""


class KernelShoe(Shoe):
    """Table's own shoe, made to pick the kernel's cards. It fails on a value that it does not hold."""

    def __init__(self, rules, cards):
        super().__init__(rules, 0)
        self.cards, self.dealt = iter(cards), []

    def _pick(self):
        self.dealt.append(Dealt(*next(self.cards)))
        self.dealt[-1].step = len(self.dealt) - 1
        return [card.value for card in self.remaining].index(self.dealt[-1].value)

    def draw(self):
        super().draw()
        return self.dealt[-1]


def mix(bits):
    """splitmix64's finish."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits % 2**64 ^ bits % 2**64 >> shift) * factor % 2**64
    return bits ^ bits >> 31


class Person:
    """Counts and errs at a Table, by the kernel's own random numbers for one shoe."""

    GOLDEN = 0x9E3779B97F4A7C15

    def __init__(self, setup, table, key, shoe):
        self.setup, self.table, self.draws, self.slips = setup, table, Sums(), 0
        self.player = ChartPlayer(setup.rules, setup.player.strategy, setup.player.indices)
        self.key = mix(mix(int(key[0]) + shoe * self.GOLDEN) ^ int(key[1]))

    def misses(self, card):
        bits = (mix(~self.key) + card.step * 0x9E3779B9) % 2**32
        for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B)):
            bits = (bits ^ bits >> shift) * factor % 2**32
        return (bits ^ bits >> 16) >> 1 < round(self.setup.player.miscount * 2**31)

    def running(self):
        counter, table, full = self.setup.counter, self.table, full_shoe(self.setup.rules)
        running = counter.running([cards - left for cards, left in zip(full, table.unseen, strict=True)])
        if not self.setup.player.miscount or not (table._shoe._discards or table._shoe._on_table):
            return running
        dealt, hidden = table._shoe.dealt, table._round.hidden
        counted = dealt if len(dealt) <= sum(full) else []  # a dry shoe is counted afresh
        lost = [
            sum(counter.tags[one.value - 1] for one in cards if one.step < sum(full) and self.misses(one))
            for cards in (counted, hidden)
        ]
        return running - lost[0] + lost[1]

    def betting_count(self):
        return self.setup.counter.betting_reading(self.running(), self.table.unseen) if self.setup.counter else 0

    def move(self):
        counter, errors, question = self.setup.counter, self.setup.player.errors, question_at(self.table)
        intended = self.player.choose(
            question, counter.reading(self.running(), sum(self.table.unseen)) if counter else 0
        )
        step, left = len(self.table._shoe.dealt) - 1, 1
        for wrong, chance in errors.instead_of(intended, question) if errors else ():
            self.draws[step] += 1
            if mix(self.key + (self.draws[step] << 32 | step) * self.GOLDEN) >> 33 < round(chance / left * 2**31):
                self.slips += 1
                return wrong
            left -= chance
        return intended


def _bent(bet, last, net, cover):
    """Cover, as the manual states it."""
    if not bet or not last:
        return bet
    bet = min(bet, 2 * last) if "double-at-most" in cover else bet
    if (net < 0 and bet > last and "no-raise-after-loss" in cover) or (
        net > 0 and bet < last and "no-cut-after-win" in cover
    ):
        return last
    return last if net == 0 and "no-change-after-push" in cover else bet


def deal(rules, play, seed, shoes, *, logs_cards=False, logs_stakes=False):
    setup = replace(table_for(rules, **play), logs_cards=logs_cards, logs_stakes=logs_stakes)
    quotas = setup.most_rounds * (np.arange(LANES) < shoes)
    batch = Batch(setup, seed, 0, LANES, logged=True)
    batch.log = Batch(replace(setup, logs_cards=True), seed, 0, LANES, logged=True, compiled=batch.compiled).log
    return setup, batch.deal(quotas=quotas)


def assert_agree(rules, seed=1, shoes=6, *, logs_cards=False, logs_stakes=False, **options):
    """Returns how often a shoe ran dry, and how often a new pack was opened."""
    setup, batch = deal(rules, options, seed, shoes, logs_cards=logs_cards, logs_stakes=logs_stakes)
    pack, unit = PACK if game_of(rules).by_hand() else game_of(rules).pack(), batch.compiled.program.unit
    betting, seen = setup.betting, Sums()
    for shoe in range(shoes):
        table = Table(
            rules,
            others=setup.player.others,
            seat=setup.player.seat,
            spots=setup.player.spots,
            side_bet=options.get("side_bet"),
        )
        table._shoe = KernelShoe(rules, [pack[face] for face in batch.log.faces[shoe].tolist()])
        person = Person(setup, table, batch._key, shoe)
        betting_count, rounds, seated, last = person.betting_count, int(batch.rounds[shoe]), False, (0, 0)
        for number, (net, row, _, staked) in enumerate(batch.log.rounds[shoe, :rounds].tolist(), 1):
            side_net = batch.log.extras[shoe, number - 1, memory.LOG_SIDES] if setup.player.side_bet else 0
            count = int(np.clip(betting_count(), betting.counts[0], betting.counts[-1]))
            seated = betting.sits(count, seated)
            bet_state = betting.bet_state(count, seated)
            bet_state = bet_state._replace(bet=_bent(bet_state.bet, *last, setup.player.cover))
            assert betting.bet_states[int(row)] == bet_state
            story, last = table.deal(spots=bet_state.spots), (bet_state.bet, net)
            while table.in_round:
                story += table.act(person.move())
            assert (unit * table.net, table.side_net) == (net, side_net)
            assert not logs_stakes or staked == table._round.staked - len(setup.player.side_bet) * bet_state.spots
            seen.update(walks=story[-1].kind != "shuffle" and betting.walks(betting_count()))
            assert not rules.cut or (story[-1].kind == "shuffle" or betting.walks(betting_count())) == (
                number == rounds
            )
            own = [hand for hand in table.hands if hand.seat in own_seats(table)]
            played = any(hand.verdict not in ("Over 21, House Wins", "21, Player Wins") for hand in own)
            busts = sum(hand.total > 21 for hand in own)
            seen.update(
                rounds=bet_state.spots, net=net, hands=len(own), busts=busts, unplayed=len(own) * (not bet_state.bet)
            )
            seen.update(dealer_busts=bet_state.spots * (table.dealer.total > 21 and played))
            seen.update(
                dry=sum("discards" in one.detail for one in story), packs=sum("new pack" in one.detail for one in story)
            )
        assert batch.totals[memory.SHOE_FLAT, shoe] == batch.log.rounds[shoe, :rounds, memory.LOG_NET].sum()
    sums = batch.tally.by_cell.sum(0)[[memory.ROUNDS, memory.NET, memory.HANDS, memory.BUSTS, memory.DEALER_BUSTS]]
    assert sums.tolist() == [seen[key] for key in ("rounds", "net", "hands", "busts", "dealer_busts")]
    assert batch.tally.unplayed[0, memory.HANDS] == seen["unplayed"]
    nets = batch.log.rounds[..., memory.LOG_NET][np.arange(setup.most_rounds) < batch.rounds[:, None]].astype(int)
    outcomes = np.bincount(nets + batch.compiled.program.most_net, minlength=len(batch.tally.outcomes))
    assert np.array_equal(batch.tally.outcomes, outcomes)
    assert batch.tally.walks.sum() == seen["walks"]
    # The smaller kernels, which keep no log, must come to the same sums.
    unlogged = Batch(setup, seed, 0, LANES).deal(quotas=setup.most_rounds * (np.arange(LANES) < shoes))
    assert all(map(np.array_equal, unlogged.tally, batch.tally))
    return seen["dry"], seen["packs"]
