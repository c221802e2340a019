from fractions import Fraction

import numpy as np
import pytest

import bjsim
from bjsim import Count, Indices, InputError, Rules, Table
from bjsim.player.decisions import ChartPlayer
from bjsim.player.indices import plays_of
from bjsim.player.library import CHARTS
from bjsim.player.ramps import Ramp
from bjsim.table.table import question_at
from tests import reference
from tests.examples import table_for
from tests.reference import published

GAME = Rules.parse(published.HI_LO_GAME["rules"], penetration=published.HI_LO_GAME["penetration"])
INDEX_HEADER = "hand,upcard,index,at_or_above,below\n"


@pytest.fixture(scope="module")
def counted():
    return bjsim.simulate(GAME, hands=1e8, seed=1, estimator="expected", **published.HI_LO_PLAY)


def test_hi_lo_at_every_true_count(counted):
    rows = reference.rows("hi_lo")
    assert counted.by_count.index.tolist() == [int(row["true_count"]) for row in rows]
    for row, (_, ours) in zip(rows, counted.by_count.iterrows(), strict=True):
        assert abs(ours["ev"] - float(row["ev"])) < 4 * np.hypot(
            ours["ev_se"], float(row["sd"]) / np.sqrt(int(row["rounds"]))
        )
        assert abs(ours["sd"] - float(row["sd"])) < 4 * 1.1 / np.sqrt(ours["rounds"])
        # A shoe stays at a count for several rounds, so take ten rounds as one sample.
        assert abs(ours["frequency"] - float(row["frequency"])) < 4 * np.sqrt(10 * ours["frequency"] / counted.rounds)


def test_the_ramps_published_result(counted):
    error = np.hypot(counted.ev_se, published.HI_LO["ev_se"])
    assert abs(counted.ev - published.HI_LO["ev"]) < 4 * error
    assert abs(counted.score / published.HI_LO["score"] - 1) < 4 * 2 * error / counted.ev
    assert (counted.sd, counted.mean_bet) == pytest.approx(
        (published.HI_LO["sd"], published.HI_LO["mean_bet"]), rel=0.002
    )


@pytest.mark.parametrize(("name", "expected"), published.CORRELATIONS.items())
def test_correlations(name, expected):
    count = Count.load(name)
    assert (count.betting_correlation, count.insurance_correlation) == pytest.approx(expected, abs=0.006)


def test_a_bet_never_sees_its_own_rounds_cards():
    """One round a shoe: every bet is made at a count of zero."""
    result = bjsim.simulate(Rules(decks=1, penetration=1), hands=1e5, seed=1, count="hi-lo", ramp="0:1,1:100")
    assert (result.by_count.loc[0, "rounds"], result.mean_bet) == (result.rounds, 1)


def test_the_hole_card_is_neither_counted_nor_gone_until_it_is_turned():
    table = Table("1d", cards="5 6 4 K 5")
    coach = bjsim.Coach(table, "hi-lo")
    table.deal()
    assert (coach.counts(), sum(table.unseen)) == ((3, 52 * 3 // 49), 49)
    table.act("stand")
    assert (coach.counts(), sum(table.unseen)) == ((3, 52 * 3 // 47), 47)


@pytest.mark.parametrize(("words", "offer"), [("1d", "insure"), ("1d,es,noins", "surrender")])
def test_an_offer_does_not_see_what_earlier_seats_drew(words, offer):
    table = Table(words, cards="A 9 4 4 2 3 4 T 6", others=1)  # the other seat draws 2 3 4
    coach = bjsim.Coach(table, "hi-lo")
    table.deal()
    assert offer in table.legal_actions
    assert (coach.counts()[0], sum(table.unseen)) == (1, 47)
    if offer == "insure":
        assert table.hint().ev["insure"] == table.hint(counting=True).ev["insure"] == pytest.approx(1.5 * 15 / 47 - 0.5)
    table.act("decline")
    assert (coach.counts()[0], sum(table.unseen)) == (4, 44)


@pytest.mark.slow
@pytest.mark.parametrize("row", reference.rows("insurance"), ids=["flat", "ramp"])
def test_what_insurance_gains_behind_four_other_players(row):
    play = {"hands": 6e7, "seed": 1, "estimator": "expected", **reference.counter_options(row)}
    insuring, never = (bjsim.simulate(words, "basic-s17", **play) for words in ("2d", "2d,noins"))
    error = np.hypot(float(row["gain_se"]), 3 * float(row["gain_se"]))  # ours, with a fifth of the rounds
    assert abs(insuring.ev - never.ev - float(row["gain"])) < 4 * error


@pytest.mark.parametrize(
    ("running", "unseen", "rounding", "estimate", "reading"),
    [
        (2, 104, "floor", "exact", 1),
        (2, 105, "floor", "exact", 0),
        (-1, 104, "floor", "exact", -1),
        (-1, 104, "truncate", "exact", 0),
        (-1, 104, "round", "exact", 0),
        (1, 104, "round", "exact", 1),
        (3, 70, "floor", "half", 2),
        (3, 70, "floor", "full", 3),
        (3, 5, "floor", "half", 6),
    ],
)
def test_true_counts(running, unseen, rounding, estimate, reading):
    assert (
        table_for("", count="hi-lo", true_count=rounding, deck_estimate=estimate).counter.reading(running, unseen)
        == reading
    )


def test_an_unbalanced_count_goes_by_its_running_count():
    counter = table_for("", count="ko").counter
    assert (counter.start, counter.reading(-7, 200), counter.running([24] * 9 + [96])) == (-20, -7, 4)


@pytest.mark.parametrize(
    ("words", "cards", "moves", "count", "move"),
    [
        ("", "T T 6 7", "", 0, "stand"),  # at the index is above it
        ("", "T T 6 7", "", -1, "hit"),
        ("", "T 4 2 7", "", -1, "hit"),  # whatever the chart says
        ("ls", "T T 6 7", "", 5, "surrender"),  # a stand index does not override surrender
        ("ls", "T T 2 7 4", "h", 5, "stand"),
        ("ls", "T T 2 7 4", "h", -1, "hit"),
        ("", "8 T 8 7", "", 5, "split"),  # nor a split
        ("ls", "T T 5 7", "", -1, "hit"),
        ("ls", "T T 5 7", "", 4, "surrender"),
        ("ls", "7 T 7 7", "", 3, "surrender"),
        ("es", "T T 5 7", "", -1, "decline"),
        ("", "5 T 5 7", "", 4, "double"),
        ("", "2 T 3 7 5", "h", 4, "hit"),
        ("", "T 6 K 7", "", 4, "split"),
        ("", "T 6 K 7", "", 3, "stand"),
        ("", "A A 6 7", "", 3, "insure"),  # on a soft hand
        ("", "A A K 7", "", 3, "insure"),  # and on a natural
        ("", "T A 6 7", "", 2, "decline"),
    ],
)
def test_index_plays(words, cards, moves, count, move):
    table = Table(words, cards=cards)
    table.deal()
    for letter in moves:
        table.act(letter)
    chart = bjsim.Strategy.from_file(CHARTS / "basic-s17.csv")
    assert (
        ChartPlayer(table.rules, chart, Indices.load("illustrious-18,fab-4")).choose(question_at(table), count) == move
    )


def test_sitting_out_still_counts_the_round():
    options = {"hands": 1e6, "seed": 1, "others": 1}
    flat, wonging = (bjsim.simulate(count="hi-lo", ramp=ramp, **options) for ramp in ("0:1", "0:0,1:1"))
    assert wonging.rounds == flat.rounds
    assert wonging.mean_bet == pytest.approx(flat.by_count.loc[1:, "frequency"].sum())
    assert flat.plain_ev == pytest.approx(bjsim.simulate(**options).plain_ev)


def test_a_saved_result_prices_a_ramp_as_dealing_it_would():
    ramp = "-1:0,0:1,2:3.5,5:10"
    options = {"hands": 2e6, "seed": 1, "count": "zen", "others": 1, "estimator": "plain"}
    priced = bjsim.price_ramp(bjsim.simulate(**options), ramp)
    dealt = bjsim.simulate(ramp=ramp, **options)
    assert (priced.ev, priced.sd) == pytest.approx((dealt.ev, dealt.sd), rel=1e-5)
    assert priced.to_dict()["ev_se"] == pytest.approx(dealt.ev_se, rel=0.05)


def test_the_best_ramp_beats_its_neighbours_and_the_published_one(counted):
    best = bjsim.best_ramp(counted, 12)
    bets = best.by_count["bet"]
    assert (bets.min(), bets.max(), bets.is_monotonic_increasing) == (1, 12, True)
    assert best.score >= counted.score
    for count in range(5):
        for step in (-1, 1):
            nearby = bets.to_dict() | {count: np.clip(bets[count] + step, 1, 12)}
            assert bjsim.price_ramp(counted, nearby).score <= best.score + 1e-9


@pytest.mark.parametrize("sizing", [{"ruin": "5%"}, {"kelly": 0.5}, {"ruin": 0.01, "sit_out_below": 0}], ids=str)
def test_a_ramp_is_sized_to_the_bankroll(counted, sizing):
    best = bjsim.best_ramp(counted, 8, bankroll=50_000, chip=1, **sizing)
    allowed = np.exp(-4) if "kelly" in sizing else 0.05 if sizing["ruin"] == "5%" else 0.01
    assert 0.8 * allowed < best.ruin <= allowed
    assert (best.by_count["bet"] % 1 == 0).all()


@pytest.mark.slow
def test_generated_indices_are_within_one_of_the_published(tmp_path):
    generated = bjsim.generate_indices(GAME)
    ours = {(play.hand, play.column, play.at_or_above, play.below): play.threshold for play in plays_of(generated)}
    for play in plays_of(Indices.load("illustrious-18")):
        assert abs(ours[play.hand, play.column, play.at_or_above, play.below] - play.threshold) <= 1
    worth = generated.to_frame()["worth"]
    assert worth.is_monotonic_decreasing
    entries = [{"name": "chart"}, {"indices": generated.save(tmp_path / "ours.csv")}]
    gain = bjsim.compare(GAME, entries, 4e7, seed=1, count="hi-lo").summary.iloc[1]
    assert abs(gain["difference"] - worth.sum()) < 4 * gain["difference_se"] + 0.05 * worth.sum()


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_indices_for_one_deck_and_an_unbalanced_count_gain_what_they_say():
    generated = bjsim.generate_indices("1d,h17,ls,sp2", "ko")
    gain = bjsim.compare("1d,h17,ls,sp2", [{}, {"indices": generated}], 1e7, seed=1, count="ko").summary.iloc[1]
    worth = generated.to_frame()["worth"].sum()
    assert abs(gain["difference"] - worth) < 4 * gain["difference_se"] + 0.2 * worth


@pytest.mark.parametrize(
    "text",
    [
        "card,2,3,4,5,6,7,8,9,10,J,Q,K,A\ntag,0.5,1,1,1.5,1,0.5,0,-0.5,-1,-1,-1,-1,-1",
        "Halves\nA;2;3;4;5;6;7;8;9;T\n−1;0,5;+1;1;1,5;1;0,5;0;-0,5;-1",
        "card\ttag\nAce\t-1\n2\t1/2\n3\t1\n4\t1\n5\t3/2\n6\t1\n7\t.5\n8\t0\n9\t-.5\n10\t-1",
        "-1 .5 1 1 1.5 1 .5 0 -.5 -1",
    ],
)
def test_counts_as_people_write_them(tmp_path, text):
    (path := tmp_path / "mine.csv").write_text(text, encoding="utf-8")
    assert Count.load(path) == Count.load("halves") == Count.load("-1,.5,1,1,1.5,1,.5,0,-.5,-1")
    assert Count.load(path).tags[1] == Fraction(1, 2)


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        (Count, "card,A,2,3,4,5,6,7,8,9,T\ntag,-1,1,1,x,1,1,0,0,0,-1", "row 2: the tag of 4"),
        (Count, "card,A,2,3,4,5,6,7,8,9,T\ntag,-1,1,1,1,1,1,0,0,-1", "row 2.*9 tags for 10 cards"),
        (Count, "1,2,3,4,5,6,7,8,9,10\n-1,1,1,1,1,1,,,,-1", "row 2.*7 tags for 10 cards"),
        (Count, "-1,1,1,1,1,1,0,0,0,-1\nstart,-4", "row 2: only an unbalanced count"),
        (Count, "A,-1\n2,1", "no tag for 3"),
        (Count, "1,1,1,1,1,0,0,0,-1,-1", "seems to start at the 2"),
        (Count, "0,0,0,0,0,0,0,0,0,0", "same tag"),
        (Indices, INDEX_HEADER + "hard 16,T,0.5,stand,hit", "row 2: The index must be a whole number"),
        (Indices, INDEX_HEADER + "hard 16,Z,0,stand,hit", "row 2: 'z' is not an upcard"),
        (Indices, INDEX_HEADER + "hard 16,T,0,stnad,hit", "row 2.*Did you mean 'stand'"),
        (Indices, INDEX_HEADER + "hard 16,T,0,split,hit", "row 2.*cannot be split"),
        (Indices, INDEX_HEADER + "hard 16,T,0,stand,hit\n16,10,1,S,H", "row 3.*another index"),
        (Indices, INDEX_HEADER + "hard 16,T,0,stand,hit\ninsurence,A,3,insure,decline", "row 3.*not one total"),
        (Indices, "hard 16,T,stand,hit", "row 1"),
    ],
)
def test_bad_files_name_the_place(tmp_path, kind, text, message):
    (path := tmp_path / "mine.csv").write_text(text)
    with pytest.raises(InputError, match=f"mine.csv.*{message}"):
        kind.load(path)


@pytest.mark.parametrize(
    ("ramp", "message"),
    [
        ("0:1,2", "Step 2"),
        ("0:1,1:-2", "Step 2"),
        ("0:1,0:2", "already"),
        ("0:0", "never bets"),
        ("0.5:1", "whole"),
        ("0:1,1:nan", "Step 2"),
    ],
)
def test_bad_ramps(ramp, message):
    with pytest.raises(InputError, match=message):
        Ramp.parse(ramp)


@pytest.mark.parametrize("words", ["inf", "fresh"])
def test_counting_cannot_help_without_a_cut_card(words):
    with pytest.raises(InputError, match="cannot help"):
        bjsim.simulate(words, count="hi-lo")


@pytest.mark.slow
def test_the_coach_books_a_counters_edge_as_an_edge():
    table = Table("6d", seed=1, bankroll=10**6)
    coach, expected = bjsim.Coach(table, "hi-lo", "illustrious-18"), 0.0
    by_count = {int(row["true_count"]): float(row["ev"]) for row in reference.rows("hi_lo")}
    for _ in range(400):
        count = coach.counts()[1]
        coach.deal(bet := 300 if count >= 3 else 1)
        expected += bet * by_count[max(min(count, max(by_count)), min(by_count))]
        while table.in_round:
            coach.act(coach._by_the_count().choose(question_at(table), coach.counts()[1]))
    parts = coach.explain()
    assert float(parts["House edge"]) == pytest.approx(expected, rel=0.3)
    assert sum(parts.values()) == table.bankroll - 10**6


@pytest.mark.parametrize(("decks", "start"), [(1, -2), (2, -4), (6, -12), (8, -16)])
def test_red_7_starts_where_it_is_published(decks, start):
    result = bjsim.simulate("nosplit", "never-bust", 100, count="red-7", decks=decks)
    assert result.to_dict()["start"] == start


def test_tags_that_look_typed_from_the_two_are_refused_with_both_readings():
    with pytest.raises(bjsim.InputError, match="write 0,0,1,1,1,1,0,0,0,-1") as refusal:
        bjsim.Count.load("0,1,1,1,1,0,0,0,-1,0")
    labelled = str(refusal.value).rpartition(": ")[2].rstrip(".")
    assert bjsim.Count.load(labelled).tags == (0, 1, 1, 1, 1, 0, 0, 0, -1, 0)


def test_bets_by_true_count_are_refused_where_the_deck_makes_it_a_running_count():
    options = {"count": "hi-lo", "ramp": "0:1,2:4", "hands": 100}
    with pytest.raises(bjsim.InputError, match="running count"):
        bjsim.simulate("48cards,nosplit", "never-bust", **options)
    with pytest.warns(bjsim.InputWarning, match="starts at -20"):
        bjsim.simulate("48cards,nosplit", "never-bust", start=-20, **options)


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("run --count hi-opt-1 --indices illustrious-18", "not for hi-opt-1"),
        ("run --rules h17 --count hi-lo --indices illustrious-18", "has h17"),
    ],
)
def test_indices_for_another_game_or_count_get_a_warning(cli, line, warning):
    assert warning in cli(f"{line} --hands 100 --no-save").stderr
