"""Shoes dealt by the kernel, replayed through Table with their real faces and suits."""

from collections import Counter as Sums
from dataclasses import replace

import numpy as np

from bjsim import Table
from bjsim.engine.kernel import memory
from bjsim.engine.kernel.memory import LANES
from bjsim.engine.runner.batch import Batch
from bjsim.player.decisions import Player
from bjsim.rulebook.cards import PACK
from bjsim.rulebook.rules import full_shoe, game_of
from bjsim.table.shoe import Shoe
from bjsim.table.table import question_at
from bjsim.work.options import Play
from bjsim.work.seating import read_play


class KernelShoe(Shoe):
    """Table's own shoe, made to pick the kernel's cards. It fails on a value that it does not hold."""

    def __init__(self, rules, cards):
        super().__init__(rules, 0)
        self.cards = iter(cards)

    def _pick(self):
        self.card = next(self.cards)
        return [card.value for card in self.remaining].index(self.card.value)

    def draw(self):
        super().draw()
        return self.card


def deal(rules, play, seed, shoes, *, told=False, staking=False):
    seating = replace(read_play(rules, play, expected=False).seated(), told=told, staking=staking)
    quotas = seating.most_rounds * (np.arange(LANES) < shoes)
    batch = Batch(seating, seed, 0, LANES, logged=True)
    batch.log = Batch(replace(seating, told=True), seed, 0, LANES, logged=True, compiled=batch.compiled).log
    return seating, batch.deal(quotas=quotas)


def assert_agree(rules, seed=1, shoes=6, *, told=False, staking=False, **options):
    """Returns how often a shoe ran dry, and how often a new pack was opened."""
    seating, batch = deal(rules, Play(**options), seed, shoes, told=told, staking=staking)
    pack, unit = PACK if game_of(rules).by_hand() else game_of(rules).pack(), batch.compiled.program.unit
    player, plan, counter, seen = Player(rules, seating.chart, seating.indices), seating.plan, seating.counter, Sums()
    for shoe in range(shoes):
        table = Table(rules, others=seating.others, spots=plan.spots, side_bet=options.get("side_bet"))
        table._shoe = KernelShoe(rules, [pack[face] for face in batch.log.faces[shoe].tolist()])

        def running(table=table):
            return counter.running([full - left for full, left in zip(full_shoe(rules), table.unseen, strict=True)])

        def betting_count(table=table, running=running):
            return counter.betting_reading(running(), table.unseen) if counter else 0

        rounds, seated = int(batch.rounds[shoe]), False
        for number, (net, row, side_net, _, staked) in enumerate(batch.log.rounds[shoe, :rounds].tolist(), 1):
            count = int(np.clip(betting_count(), plan.counts[0], plan.counts[-1]))
            seated = plan.sits(count, seated)
            stance = plan.stance(count, seated)
            assert plan.stances[int(row)] == stance
            story = table.deal(spots=stance.spots)
            while table.in_round:
                at = counter.reading(running(), sum(table.unseen)) if counter else 0
                story += table.act(player.choose(question_at(table), at))
            assert (unit * table.net, table.side_net) == (net, side_net)
            assert not staking or staked == table._round.staked - len(seating.side_bets) * stance.spots
            seen.update(walks=story[-1].kind != "shuffle" and plan.walks(betting_count()))
            assert not rules.cut or (story[-1].kind == "shuffle" or plan.walks(betting_count())) == (number == rounds)
            own = [hand for hand in table.hands if hand.seat >= seating.others]
            played = any(hand.verdict not in ("Over 21, House Wins", "21, Player Wins") for hand in own)
            busts = sum(hand.total > 21 for hand in own)
            seen.update(rounds=stance.spots, net=net, hands=len(own), busts=busts, unplayed=len(own) * (not stance.bet))
            seen.update(dealer_busts=stance.spots * (table.dealer.total > 21 and played))
            seen.update(
                dry=sum("discards" in one.detail for one in story), packs=sum("new pack" in one.detail for one in story)
            )
        assert batch.totals[memory.SHOE_FLAT, shoe] == batch.log.rounds[shoe, :rounds, memory.LOG_NET].sum()
    sums = batch.tally.by_cell.sum(0)[[memory.ROUNDS, memory.NET, memory.HANDS, memory.BUSTS, memory.DEALER_BUSTS]]
    assert sums.tolist() == [seen[key] for key in ("rounds", "net", "hands", "busts", "dealer_busts")]
    assert batch.tally.unplayed[0, memory.HANDS] == seen["unplayed"]
    assert batch.tally.walks.sum() == seen["walks"]
    # The smaller kernels, which keep no log, must come to the same sums.
    unlogged = Batch(seating, seed, 0, LANES).deal(quotas=seating.most_rounds * (np.arange(LANES) < shoes))
    assert all(map(np.array_equal, unlogged.tally, batch.tally))
    return seen["dry"], seen["packs"]
