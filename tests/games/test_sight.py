"""What the player has seen of the dealer's hand: nothing in Pontoon, or more than the upcard."""

import pytest

import bjsim
from bjsim import InputError, Rules
from tests import reference
from tests.replaying import assert_agree
from tests.solver.test_solver import SMALL_SHOE, enumerate_every_deal


@pytest.mark.parametrize(
    "row", [row for row in reference.rows("infinite") if row["key"] == "ev"], ids=lambda row: row["options"]
)
def test_the_reference_figures(row):
    assert bjsim.solve(**reference.counter_options(row)).ev == pytest.approx(float(row["value"]), abs=1e-9)


def test_pontoon_with_eight_decks():
    solution = bjsim.solve(game="pontoon")
    assert solution.ev == pytest.approx(-0.00428, abs=0.00015)
    assert solution.chart_ev > solution.ev - 2e-6
    assert solution.strategy.to_frame().loc["soft 16 (4+ cards)", "any"] == "Dh"


@pytest.mark.parametrize(
    ("cards", "actions", "net"),
    [
        ("A 5 K 6", "", 2),
        ("A A K K", "", -1),  # the dealer's pontoon beats the player's
        ("T T 8 8", "s", -1),
        ("2 T 3 T 2 3 4", "h h d", 4),  # a doubled trick
        ("2 2 3 3 2 3 4 2 4 A", "h h h", -1),  # which the dealer's beats
        ("5 T 5 7 2 8", "d s", 2),  # after the double, 12 must be hit
        ("A T A 9 K 9", "p s", 3),
    ],
)
def test_rounds_of_pontoon(cards, actions, net):
    assert bjsim.replay("", cards, actions, game="pontoon").net == net


@pytest.mark.parametrize(
    "rules",
    [
        Rules.parse("1d,sp2", game="pontoon"),
        Rules.parse("1d,es,sp2", hole_card="A-3/T"),
        Rules(peek="ace", hole_card="T"),
    ],
    ids=repr,
)
def test_the_solver_agrees_with_every_deal(rules):
    shoe = SMALL_SHOE
    solution = bjsim.solve(rules, shoe=shoe)
    assert solution.chart_ev == pytest.approx(enumerate_every_deal(rules, solution.strategy, shoe), abs=1e-10)


@pytest.mark.parametrize("options", [{"game": "pontoon"}, {"hole_card": "2-6"}], ids=str)
def test_a_card_is_counted_only_once_it_is_turned(options):
    rules = Rules.parse("2d,sp2", **options)
    assert_agree(rules, shoes=24, count="hi-lo", indices="solved-30", ramp="0:1,2:2x3", others=1, side_bet="21+3")


@pytest.mark.parametrize("options", [{"game": "pontoon"}, {"hole_card": "2-6"}], ids=str)
def test_its_chart_its_indices_and_its_results_are_read_back(options, tmp_path):
    rules = Rules.parse("2d,sp2", **options)
    chart, indices = bjsim.solve(rules).strategy, bjsim.generate_indices(rules)
    assert bjsim.Strategy.from_file(chart.save(tmp_path / "chart.csv")) == chart
    assert (
        bjsim.Indices.load(indices.save(tmp_path / "plays.csv"))
        .to_frame()
        .iloc[:, :5]
        .equals(indices.to_frame().iloc[:, :5])
    )
    compared = bjsim.compare(rules, ["basic", "never-bust" if "hole_card" in options else "always-hit"], 1e4, seed=1)
    assert bjsim.load(compared.save(tmp_path / "compared")).rules == rules


def test_a_read_decides_insurance_and_the_play(cli):
    assert bjsim.hand("", "T,9", "A", hole_card="T", hole="K").take_insurance
    assert not bjsim.hand("", "T,9", "A", hole_card="T", hole="5").take_insurance
    assert "hole card 6-9" in cli("hand T,6 --up T --hole-card 2-5/6-9 --hole 7").stdout
    assert [bjsim.hand("", "T,8", "T", hole=hole).best for hole in "69"] == ["stand", "hit"]
    assert "hole card is read as 2-6" in cli("play --hole-card 2-6 --bet 5 --cards 'T 9 7 4'").stdout


def test_pontoon_is_coached_without_a_look_at_the_dealer(cli):
    printed = cli("play --game pontoon --coach --bet 10 --cards '5 T 6 9 T'", "h\ns\n").stdout
    assert "[??] [??]" in printed
    assert "the right move was to double" in printed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rules": "enhc", "hole_card": "T"}, "no hole card"),
        ({"rules": "exposed", "hole_card": "T"}, "no hole card"),
        ({"hole_card": "2-6/5-9"}, "each card is in just one"),
        ({"hole_card": "9-2"}, "no card or range"),
        ({"first_card": "A,K"}, "one card"),
    ],
)
def test_what_cannot_be_known_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        bjsim.solve(**options)
