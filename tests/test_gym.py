"""The two environments, held to each other and to Table."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

import bjsim
from bjsim.engine.kernel import learning
from bjsim.gym import BlackjackEnv
from bjsim.player.observing import MOVES
from bjsim.rulebook.rules import game_of
from tests.examples import Generous
from tests.replaying import KernelShoe, Person, mix

VECTOR = "bjsim.gym:bjsim/BlackjackVector-v0"
GAMES = [
    {"rules": "2d,es,sp3,rsa", "count": "hi-lo"},
    {"game": "twentyone"},
    *(
        pytest.param(options, marks=pytest.mark.slow)
        for options in (
            {"rules": "1d,spanish21,suited2:1,sp2", "count": "ko"},
            {"game": "pontoon", "count": "zen"},
            {"rules": "double-exposure,fresh"},
            {"rules": "freebet,enhc,inf,sp2"},
            {"rules": "nosplit", "hole_card": "T"},
            {"game": "showdown"},
        )
    ),
]


def random_moves(masks, dice):
    """Splits where they may be made, and now and then an illegal move."""
    moves = (masks * dice.random(masks.shape) * [2, 1, 1, 9, 1, 1, 1]).argmax(-1)
    return np.where(dice.random(moves.shape) < 0.05, dice.integers(-1, 9, moves.shape), moves)


@pytest.mark.parametrize("options", GAMES, ids=str)
def test_the_single_environment_plays_as_a_table_does(options):
    environment, dice = BlackjackEnv(render_mode="ansi", **options), np.random.default_rng(1)
    _, info = environment.reset(seed=1)
    table = bjsim.Table(environment.rules, environment.table.seed)
    for _ in range(400):
        story, ended = table.deal(), False
        while not ended:
            move = (
                int(info["action_mask"].argmax())
                if dice.random() < 0.3
                else dice.choice(np.flatnonzero(info["action_mask"]))
            )
            story += table.act(MOVES[move]) if table.in_round else []
            _, reward, ended, _, info = environment.step(move)
        assert (reward, environment.render(), environment.table.hands) == (
            float(table.net),
            "\n".join(map(str, story)),
            table.hands,
        )
        _, info = environment.reset()


@pytest.mark.slow
@pytest.mark.parametrize("options", GAMES, ids=str)
def test_the_vector_environment_plays_as_the_single_one_on_the_same_cards(options):
    many, dice = gymnasium.make_vec(VECTOR, 8, **options), np.random.default_rng(1)
    one, (seen, info) = BlackjackEnv(**options), many.reset(seed=1)
    seats, pack = many._seats, game_of(one.rules).pack()

    class SameCards(KernelShoe):
        """Shuffles the first table's shoe again, by its own random numbers."""

        def __init__(self):
            super().__init__(one.rules, iter(self.next_card, None))
            self.order = np.tile(np.arange(len(pack)), seats.shoes.shape[1] // len(pack)).tolist()
            self.random = int(np.random.default_rng(1).integers(2**64, size=8, dtype=np.uint64)[0])

        def next_card(self):
            self.random += Person.GOLDEN
            first = len(self.order) - len(self.remaining)
            place = first + ((mix(self.random) >> 16) * len(self.remaining) >> 48)
            self.order[first], self.order[place] = self.order[place], self.order[first]
            return pack[self.order[first]]

    one.reset(seed=1)
    one.table._shoe, one.table._round = SameCards(), None
    (own, own_info), ended = one.reset(), False
    for _ in range(3000):
        assert own == tuple(field[0] for field in seen) and (own_info["action_mask"] == info["action_mask"][0]).all()
        assert seen in many.observation_space
        moves = random_moves(info["action_mask"], dice)
        seen, rewards, endings, _, info = many.step(moves)
        if ended:
            (own, own_info), reward, ended = one.reset(), 0, False
        else:
            own, reward, ended, _, own_info = one.step(moves[0])
        assert (reward, ended, own_info.get("illegal", False)) == (rewards[0], endings[0], info["illegal"][0])


@pytest.mark.slow
def test_the_vector_environment_is_seeded_whole_and_keeps_its_cards():
    many = gymnasium.wrappers.vector.RecordEpisodeStatistics(
        gymnasium.make_vec(VECTOR, 500, rules="1d,sp2", penetration="52/52", count="hi-lo")
    )
    dice, runs = np.random.default_rng(1), []
    for _ in range(2):
        runs.append(np.array(many.reset(seed=5)[0]))
    assert (runs[0] == runs[1]).all() and (runs[0] != np.array(many.reset()[0])).any()
    twin, info = copy.deepcopy(many), {"action_mask": many.unwrapped.action_masks()}
    for _ in range(200):  # these shoes run dry
        moves = random_moves(info["action_mask"], dice)
        _, rewards, *_, info = many.step(moves)
        assert (rewards == twin.step(moves)[1]).all()
    seats = many.unwrapped._seats
    assert (np.sort(seats.shoes) == np.arange(52)).all() and (seats.numbers[:, learning.NEXT] <= 52).all()
    with pytest.raises(bjsim.InputError, match="500 whole numbers"):
        many.step([1, 2])


@pytest.mark.parametrize("game", ["casino", Generous], ids=["built in", "own"])
def test_an_environment_is_pickled_in_the_middle_of_a_round(game):
    one, many = BlackjackEnv("nosplit", "hi-lo", game=game), gymnasium.make_vec(VECTOR, 4, rules="nosplit", game=game)
    for environment, action in ((one, 1), (many, np.ones(4, int))):
        environment.reset(seed=3)
        twin = pickle.loads(pickle.dumps(environment))
        np.testing.assert_equal(twin.step(action), environment.step(action))
        np.testing.assert_equal(twin.reset(), environment.reset())


def test_every_autoreset_mode_deals_the_same_rounds():
    def rewards(mode):
        tables = gymnasium.make_vec(VECTOR, 3, rules="nosplit,noins", autoreset_mode=mode)
        assert tables.metadata["autoreset_mode"] is mode
        tables.reset(seed=1)
        nets = [[], [], []]
        while min(map(len, nets)) < 30:
            _, reward, ended, _, info = tables.step(np.zeros(3, int))
            for table in np.flatnonzero(ended):
                nets[table].append(reward[table])
                assert mode is not AutoresetMode.SAME_STEP or info["final_obs"][table][5] == 6
            if mode is AutoresetMode.DISABLED:
                with pytest.raises(gymnasium.error.ResetNeeded):
                    tables.step(np.zeros(3, int))
                tables.reset(options={"reset_mask": ended})
        return [own[:30] for own in nets]

    first, *others = map(rewards, AutoresetMode)
    assert others == [first, first]


def test_a_misspelt_option_is_refused_by_name():
    with pytest.raises(bjsim.InputError, match="Did you mean 'decks'"):
        gymnasium.make_vec(VECTOR, 2, dekcs=2)


@pytest.mark.parametrize("illegal", [2, 3, 4], ids=["double", "split", "surrender"])
def test_a_learners_illegal_number_is_graded_as_the_environment_plays_it(illegal):
    words = "inf,nodouble,nosplit,noins"
    hands = [(total, upcard, soft) for total in range(4, 22) for upcard in range(2, 12) for soft in (0, 1)]
    policy = {hand: 1 if hand[0] <= 15 else illegal for hand in hands}
    tables, nets = gymnasium.make_vec(VECTOR, 4000, rules=words), []
    observations, _ = tables.reset(seed=1)
    first_round = np.ones(4000, bool)
    while first_round.any():
        observations, rewards, ended, *_ = tables.step(np.where(observations[0] <= 15, 1, illegal))
        nets += rewards[ended & first_round].tolist()
        first_round &= ~ended
    graded = bjsim.solve(words, policy).ev
    assert graded == bjsim.solve(words, {hand: int(hand[0] <= 15) for hand in hands}).ev
    assert abs(graded - np.mean(nets)) < 4 * np.std(nets) / len(nets) ** 0.5


def test_a_learners_word_keeps_a_charts_fallback():
    policy = {
        (total, upcard): "hit" if total <= 15 else "surrender" for total in range(4, 22) for upcard in range(2, 12)
    }
    with pytest.warns(bjsim.InputWarning, match="no move"):
        assert bjsim.solve("inf,nosplit", policy).strategy.to_frame().loc["hard 16", "T"] == "Rh"
