import random
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings

import bjsim
from bjsim import InputError, Rules
from bjsim.games import Casino
from bjsim.player.chart import rows_of
from bjsim.player.decisions import ChartPlayer
from bjsim.player.fitting import fitted
from bjsim.player.labels import PAIR
from bjsim.rulebook.events import DealerFinished, Finished, Insured, Need
from bjsim.rulebook.rules import build_game
from bjsim.solver.charts import ChartSolver
from bjsim.solver.hands import pool_of
from bjsim.solver.tree import Tree
from tests import reference
from tests.examples import casino_rules, charts
from tests.reference import published

SMALL_SHOE = (3, 0, 0, 0, 3, 0, 0, 7, 0, 14)


def enumerate_every_deal(rules, chart, shoe):
    """An oracle that shares no mathematics with the solver: the rulebook, card by card."""
    game, player = build_game(rules), ChartPlayer(rules, fitted(chart, rules))

    def after(step, left, hole):
        state, events = step
        ends = [event.outcome for event in events if isinstance(event, DealerFinished)]
        ev, outcomes = (0, np.eye(len(game.outcomes))[ends[0]]) if ends else worth(state, left, hole)
        paid = [game.mean_payoffs(event) for event in events if isinstance(event, Finished)]
        paid += [event.payoffs for event in events if isinstance(event, Insured)]
        return ev + sum(payoffs @ outcomes for payoffs in paid), outcomes

    @cache
    def worth(state, left, hole):
        if state.need is Need.DECISION:
            return after(game.act(state, player.choose(game.question(state))), left, hole)
        if state.need is Need.REVEAL:
            return after(game.take(state, hole), left, 0)
        ev, outcomes = 0, 0
        for value, cards in enumerate(left, 1):
            if cards:
                rest = (*left[: value - 1], cards - 1, *left[value:])
                more = after(game.take(state, value), rest, value if state.need is Need.HOLE_CARD else hole)
                ev, outcomes = ev + more[0] * cards / sum(left), outcomes + more[1] * cards / sum(left)
        return ev, outcomes

    return worth(game.start(), shoe, 0)[0]


@pytest.mark.parametrize(
    "row", reference.rows("exact_ev")[::5] + reference.rows("depleted"), ids=lambda row: row["rules"]
)
def test_exact_evs(row):
    assert bjsim.solve(row["rules"], shoe=row.get("shoe")).ev == pytest.approx(float(row["ev"]), abs=1e-9)


def test_effects_of_removal():
    expected = [float(row["effect"]) for row in reference.rows("removal")[:10]]
    assert bjsim.solve("1d,s17,ndas").removal.tolist() == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("size", [52, 48])
def test_the_shipped_effects_of_removal_hold_the_chart_fixed(size):
    from bjsim.player.correlations import removal_effects

    full = bjsim.solve(f"1d,s17,ndas,{size}cards")
    shoes = [[cards - (rank == removed) for rank, cards in enumerate([4] * 9 + [size - 36])] for removed in range(10)]
    effects = [bjsim.solve(full.rules, full.strategy, shoe=shoe).chart_ev - full.chart_ev for shoe in shoes]
    assert removal_effects()[size] == pytest.approx(effects, abs=1e-9)


@pytest.mark.parametrize("words", ["1d,h17", "1d,s17"])
def test_dealer_outcomes(words):
    table = bjsim.solve(words).dealer
    for row in (row for row in reference.rows("dealer") if row["rules"] == words):
        assert table.loc[row["upcard"]].to_dict() == pytest.approx({key: float(row[key]) for key in table}, abs=1e-9)


@pytest.mark.parametrize("row", reference.rows("hands")[::43], ids=lambda row: f"{row['hand']} v {row['upcard']}")
def test_hands(row):
    ev = bjsim.hand(row["rules"], row["hand"], row["upcard"]).ev
    columns = {"stand": "stand", "hit": "hit", "double": "double", "split": "split_sp4"}
    assert ev == pytest.approx({action: float(row[key]) for action, key in columns.items() if row[key]}, abs=1e-9)


def test_the_value_of_early_surrender():
    none, ten, both = (bjsim.solve(words).chart_ev for words in ("ns", "es10", "es"))
    assert (both - ten, ten - none) == pytest.approx(
        (published.EARLY_SURRENDER["A"], published.EARLY_SURRENDER["T"]), abs=3e-4
    )


def test_early_surrender_is_judged_before_the_peek():
    advice = bjsim.hand("es", "5,2", "A")
    assert (advice.best, advice.ev["hit"] > -0.5 > advice.before_peek["hit"]) == ("surrender", True)


def test_seen_cards_change_the_best_move():
    assert (bjsim.hand("", "T,6", "T").best, bjsim.hand("", "T,6", "T", seen="5,5,4").best) == ("hit", "stand")


def test_chase_is_bounded_by_perfect_play():
    solution = bjsim.solve(Rules(game="chase"))
    assert solution.ev == pytest.approx(float(reference.rows("other_games")[-1]["ev"]), abs=1e-9)
    assert -0.2414 < solution.chart_ev <= solution.ev


@settings(max_examples=5)
@given(casino_rules(decks=1), charts)
def test_the_solver_agrees_with_every_deal_of_a_small_shoe(rules, chart):
    shoe = SMALL_SHOE
    assert bjsim.solve(rules, chart, shoe=shoe).chart_ev == pytest.approx(
        enumerate_every_deal(rules, chart, shoe), abs=1e-10
    )


@settings(max_examples=7)
@given(casino_rules(fresh=True), charts)
def test_a_charts_exact_ev_agrees_with_its_simulation(rules, chart):
    result = bjsim.simulate(rules, chart, 3e6, seed=1, estimator="expected")
    assert abs(result.ev - bjsim.solve(rules, chart).chart_ev) < 4 * result.ev_se + 1e-9


@settings(max_examples=3)
@given(casino_rules(peek=True, bonus_21=False, charlie=0, free_bets=False))
def test_no_change_of_one_cell_improves_basic(rules):
    solution = bjsim.solve(rules, "composition")
    tree = Tree(rules, pool_of(rules))
    pick = random.Random(1).choice
    solver, basic = ChartSolver(tree), rows_of(bjsim.solve(rules).strategy)
    close_calls = [
        (label, column)
        for label, codes in basic.items()
        for column in range(10)
        if len({*codes[max(column - 1, 0) : column + 2]}) > 1
    ]
    for label, column in (pick(close_calls) for _ in range(15)):
        for code in ("H", "S", "Dh", "Ds", "Rh", "Rs", *["P"] * (label.kind == PAIR)):
            changed = basic | {label: (*basic[label][:column], code, *basic[label][column + 1 :])}
            assert tree.ev(solver.follow(changed)) <= solution.basic_ev + 1e-11
    assert solution.basic_ev - 1e-11 <= solution.chart_ev <= solution.perfect_ev + 1e-5  # which is CDZ- after splits


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", ["casino", "chase", "showdown"])
def test_a_shoe_of_a_few_tens_gives_plain_answers(game):
    assert bjsim.solve(Rules(game=game), shoe=[0] * 9 + [9]).ev == pytest.approx(-1 if game == "chase" else 0)


def test_basic_is_the_familiar_chart():
    assert bjsim.solve("h17", "basic-h17").mistakes.empty
    assert bjsim.solve("s17,ndas", "basic-s17").mistakes.empty


def test_composition_has_the_known_exceptions():
    frame = bjsim.solve("1d,s17", "composition").strategy.to_frame()
    assert (frame.loc["T,2", "4"], frame.loc["hard 12", "4"]) == ("H", "S")
    assert frame.loc["hard 16 (3+ cards)", "T"] == "S"


def test_an_audit_prices_each_wrong_cell():
    frame = bjsim.solve("h17").strategy.to_frame()
    frame.loc["hard 12", "2"] = "S"
    one = bjsim.solve("h17", frame)
    assert one.mistakes["cost_per_100"].tolist() == pytest.approx([100 * (one.basic_ev - one.chart_ev)])
    frame.loc["pair T", "6"] = "P"
    assert bjsim.solve("h17", frame).mistakes[["hand", "upcard", "played", "best"]].values.tolist() == [
        ["pair T", "6", "P", "S"],
        ["hard 12", "2", "S", "H"],
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bjsim.solve(shoe="1,2,3"), "ten counts"),
        (lambda: bjsim.solve(shoe="1,1,1,1,1,1,1,1,1,-1"), "count of Ts"),
        (lambda: bjsim.solve(shoe=[1] * 10), "too few cards"),
        (lambda: bjsim.hand("1d", "A,A,A", "A", seen="A"), "only 4 of A"),
        (lambda: bjsim.hand("", "T,T,5", "2"), "over already"),
        (lambda: bjsim.hand("", "T", "2"), "not one hand"),
        (lambda: bjsim.hand("", "T,T", "A", shoe="1,0,0,0,0,0,0,0,0,20"), "must have a natural"),
    ],
)
def test_impossible_positions_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_hand_against_an_ace_prices_insurance(cli):
    assert bjsim.hand("", "A,K", "A").insurance == pytest.approx(1.5 * 95 / 309 - 0.5)
    assert "Even money  decline: it is a sure +100% against +103.8835%" in cli("hand A,K --up A").stdout
    rich = bjsim.hand("1d", "2,3", "A", seen="4 4 5 5").to_dict()
    assert (rich["insurance"], rich["take_insurance"]) == (pytest.approx(1.5 * 16 / 45 - 0.5), True)
    for words, cards, upcard in (("noins", "T,6", "A"), ("", "T,6", "T"), ("", "T,2,4", "A")):
        assert bjsim.hand(words, cards, upcard).insurance is None


def test_a_hands_suits_count_where_they_pay():
    hit = {cards: bjsim.hand("spanish21", cards, "6").ev["hit"] for cards in ("6s,8s", "6h,8h", "6h,8s", "6,8")}
    # A seven of the suit is 6 of the 285 unseen cards. It pays 3:1 in spades and 2:1 in hearts, for 3:2.
    assert hit["6s,8s"] - hit["6h,8s"] == pytest.approx(1.5 * 6 / 285)
    assert hit["6h,8h"] - hit["6h,8s"] == pytest.approx(0.5 * 6 / 285)
    assert hit["6,8"] == pytest.approx((hit["6s,8s"] + 3 * hit["6h,8h"] + 12 * hit["6h,8s"]) / 16)
    table = bjsim.Table("spanish21", cards="6s 6d 8s 9c")
    table.deal()
    assert table.hint().ev["hit"] == hit["6s,8s"]
    assert [bjsim.hand("suited2:1", cards, "6").ev["stand"] for cards in ("As,Ks", "As,Kh")] == [2, 1.5]
    splits = [bjsim.hand("spanish21", cards, "6").ev["split"] for cards in ("7s,7s", "7s,7h", "7h,7h")]
    assert splits == sorted(splits, reverse=True)


@pytest.mark.parametrize("words", ["h17", "es,enhc,charlie5", "freebet"])
def test_many_shoes_at_once(words):
    draw = np.random.default_rng(1).multivariate_hypergeometric
    shoes = [draw([24] * 9 + [96], cards) for cards in (300, 100, 26)]
    exact = [bjsim.solve(words, shoe=shoe).ev for shoe in shoes]
    assert bjsim.solve_shoes(words, shoes * 4, jobs=2) == pytest.approx(exact * 4, abs=1e-6)


@pytest.mark.parametrize(
    "bad", [[1] * 10, [4] * 9, [4] * 9 + [-16], [4.5] * 10, [np.nan] * 10, [99] * 10, "x"], ids=str
)
def test_a_shoe_is_refused_by_its_row(bad):
    with pytest.raises(InputError, match="Row 2 "):
        bjsim.solve_shoes("", [[4] * 9 + [16]] * 2 + [bad])


def test_ev_is_that_of_the_player_who_was_asked_about():
    unnamed = bjsim.solve("h17")
    assert unnamed.ev == unnamed.perfect_ev == unnamed.to_dict()["perfect_ev"] > unnamed.chart_ev
    for options in ({"strategy": "basic"}, {"strategy": "always-hit"}, {"errors": "2%"}):
        named = bjsim.solve("h17", **options)
        assert named.ev == named.chart_ev == named.to_dict()["ev"] < named.perfect_ev == unnamed.ev
        assert named.by_rule["ev"].iloc[-1] == unnamed.ev


def test_a_strategy_that_goes_by_the_count_is_not_solved_as_if_it_did_not():
    with pytest.raises(InputError, match="goes by the count"):
        bjsim.solve("nosplit", lambda hand, upcard, count: "hit" if hand.total < 16 + (count < 0) else "stand")


def test_the_sentence_about_money_says_which_shoe_it_is_for(cli):
    assert "win $1.44 an hour, if the cards are shuffled every round." in cli("solve 1d s17").stdout
    assert "win $1.44 an hour.\n" in cli("solve 1d s17 csm").stdout
    assert "if every round is dealt from this shoe" in cli("solve --shoe 4,4,4,4,4,4,4,4,4,20").stdout


class ThreeCardsWinTies(Casino):
    def result(self, position, dealer):
        usual = super().result(position, dealer)
        return 1 if usual == 0 and position.hand.cards >= 3 else usual


@pytest.mark.parametrize(
    "options",
    [{"rules": "charlie5"}, {"rules": "charlie7,sp2"}, {"rules": "nosplit", "game": ThreeCardsWinTies}],
    ids=["charlie5", "charlie7", "own"],
)
def test_basic_goes_by_the_number_of_cards_wherever_a_rule_does(options):
    solution = bjsim.solve(**options)
    assert 0 <= solution.perfect_ev - solution.basic_ev < 1e-4
    assert solution.strategy.to_frame().index.str.contains("cards").any()


@pytest.mark.parametrize(("words", "cards"), [("charlie5", "A 9 2 9 2 4 5"), ("charlie7", "A 9 A 9 A 2 2 2 5")])
def test_basic_takes_the_card_that_cannot_lose(words, cards):
    assert bjsim.replay(f"{words},nosplit", cards).story[-1].startswith("Charlie")


@pytest.mark.parametrize("words", ["1d,hsa", "dany,sp2", "enhc,ls,sp2"])
def test_where_no_rule_reads_the_cards_basic_goes_by_totals(words):
    assert not bjsim.solve(words).strategy.to_frame().index.str.contains("cards|,").any()


def test_a_shoe_with_headings_goes_by_them():
    shoe = dict(zip("A23456789T", [10, 20, 20, 20, 20, 20, 24, 24, 24, 96], strict=True))
    (expected,) = bjsim.solve_shoes("nosplit", [list(shoe.values())])
    ace_last = pd.DataFrame([shoe])[list("23456789TA")]
    by_face = ace_last.rename(columns={"T": 10, "A": "ace"}).assign(J=0, Q=24, K=24)
    by_face[10] = 48
    for shoes in (ace_last, by_face, pd.DataFrame([shoe.values()]), [ace_last.iloc[0]], ace_last.to_dict("records")):
        assert bjsim.solve_shoes("nosplit", shoes).tolist() == [expected]
    assert bjsim.solve("nosplit", shoe=ace_last.iloc[0]).ev == pytest.approx(expected, abs=1e-6)
    with pytest.raises(InputError, match="'shoe' is not a card"):
        bjsim.solve_shoes("nosplit", ace_last.assign(shoe=1))
    with pytest.raises(InputError, match="no count of A"):
        bjsim.solve_shoes("nosplit", ace_last.drop(columns="A"))
